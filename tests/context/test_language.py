import pytest

from spacy_skillspan.context.language import is_foreign

GERMAN = "Wir suchen einen Softwareentwickler mit guten Kenntnissen in Python, SQL und Docker. "
ENGLISH = "You will work with our team, and report to the manager of the warehouse. "


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        GERMAN.upper(),
        GERMAN * 40 + ENGLISH * 5,
        ENGLISH * 5 + GERMAN * 40,
        "Nous recherchons un comptable avec trois ans d'expérience et une bonne maîtrise d'Excel.",
        "Buscamos un cocinero con experiencia en cocina mediterránea para nuestro restaurante.",
        "Wij zoeken een data engineer met ervaring in Python of Scala, die in een team wil werken.",
        "Vi søger en erfaren udvikler, som har lyst til at arbejde med Java for vores kunder.",
        "Poszukujemy programisty ze znajomością języka Java oraz doświadczeniem w bazach danych.",
        "Требуется бухгалтер с опытом работы от трёх лет и знанием Excel.",
        "我们正在招聘一名软件工程师，要求熟悉Python和数据库，有三年以上工作经验。",
    ],
    ids=range(11),
)
def test_other_languages(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Koch gesucht",
        "Sous chef de partie",
        "12345 " * 50,
        ENGLISH,
        GERMAN + ENGLISH * 5,
        "Java, Kotlin, Scala, Kubernetes, Terraform, Ansible, Jenkins, Grafana, Kafka, Redis",
        "Requirements\n- Python\n- SQL\n\nNice to have\n- Terraform\n- Kafka\n- Kubernetes\n- Helm",
        "FORKLIFT OPERATOR NEEDED. NIGHT SHIFT. VALID LICENSE REQUIRED. WEEKLY PAY. APPLY TODAY.",
        "Registered Nurse ICU, BLS, ACLS, PALS, Epic, Cerner, telemetry, phlebotomy, triage, IV",
    ],
    ids=range(10),
)
def test_english_and_texts_too_short_to_tell(text):
    assert not is_foreign(text)
