"""One adaptation run, on the transformers Trainer."""

import hashlib
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import srsly
import torch
from transformers import AutoConfig, AutoModelForMaskedLM, Trainer, TrainingArguments, set_seed

from ...io.replacing import FolderKind, check_folder, replacing_folder
from ...layers.encoder import has_native_bf16
from ...layers.pretrained import load_tokenizer, require_encoder, tokenizer_json
from ...tagging.windows import Windower
from ..distillation.transfer_set import HeldOut
from .masking import Masker
from .objectives import SpanBoundaryHead, pretraining_loss
from .passages import Passages, cut_passages

Objective = Literal["mlm", "span"]
SUMMARY = "adaptation.json"
_AN_ENCODER = FolderKind("an adapted encoder", (SUMMARY,), ("*.safetensors", "*.json", "vocab.txt"))
_NEW_WEIGHTS_SPEED_UP = 10


@dataclass(frozen=True)
class Recipe:
    encoder: str
    objective: Objective = "mlm"
    from_scratch: bool = False
    epochs: float = 3
    batch_size: int = 16
    window: int = 126
    rate: float = 5e-5
    seed: int = 0


class _Pretrainer(Trainer):
    def compute_loss(self, model: Any, inputs: Any, return_outputs: bool = False, **_: Any) -> Any:
        with self.accelerator.autocast():
            loss = pretraining_loss(model, inputs)
        return (loss, {}) if return_outputs else loss

    def held_out_loss(self) -> float:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)  # the same masks before and after
            return float(self.evaluate()["eval_loss"])


def adapt(
    texts: Iterable[str], output: Path, recipe: Recipe, excluded: HeldOut, *, save_steps: int = 50
) -> dict[str, Any]:
    """Write an encoder folder, going on after a kill and skipping a run that is done."""
    require_encoder(recipe.encoder)
    check_folder(output, _AN_ENCODER, [recipe.encoder])
    windower = Windower(tokenizer_json(recipe.encoder), size=recipe.window)
    passages = cut_passages(texts, windower, excluded, recipe.seed)
    key = _fingerprint(recipe, passages)
    if (output / SUMMARY).is_file() and (done := srsly.read_json(output / SUMMARY))["key"] == key:
        return dict(done)

    work = output.with_name(f"{output.name}.partial") / key
    trainer, has_new_head = _make_trainer(recipe, passages, work, save_steps)
    loss_before = trainer.held_out_loss()
    # The Trainer writes its state last, so a checkpoint without one was cut short.
    states = work.glob("checkpoint-*/trainer_state.json")
    latest = max(states, key=lambda state: state.stat().st_mtime, default=None)
    trainer.train(resume_from_checkpoint=latest and str(latest.parent))
    summary = asdict(recipe) | {
        "key": key,
        "steps": trainer.state.global_step,
        "pieces_an_epoch": sum(len(window.ids) for window in passages.train),
        "new_head": has_new_head,
        "loss_before": loss_before,
        "loss_after": trainer.held_out_loss(),
    }
    if recipe.objective == "span":
        del trainer.model.span_boundary
    with replacing_folder(output, _AN_ENCODER) as draft:
        trainer.model.save_pretrained(draft)
        load_tokenizer(recipe.encoder).save_pretrained(draft)
        srsly.write_json(draft / SUMMARY, summary)
    shutil.rmtree(work.parent)
    return summary


def _make_trainer(
    recipe: Recipe, passages: Passages, work: Path, save_steps: int
) -> tuple[_Pretrainer, bool]:
    set_seed(recipe.seed)
    on_gpu = torch.cuda.is_available()
    bf16 = torch.cuda.is_bf16_supported() if on_gpu else has_native_bf16()
    model, missing = _load_model(recipe, attention="eager" if bf16 and not on_gpu else None)
    # A head with random weights must catch up, or its noise undoes the encoder.
    rates = {False: recipe.rate, True: recipe.rate * _NEW_WEIGHTS_SPEED_UP}
    groups: dict[bool, list[torch.Tensor]] = {False: [], True: []}
    for name, parameter in model.named_parameters():
        groups[name in missing or name.startswith("span_boundary.")].append(parameter)
    optimizer = torch.optim.AdamW(
        [{"params": group, "lr": rates[is_new]} for is_new, group in groups.items() if group],
        fused=True,
    )
    arguments = TrainingArguments(
        str(work),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.batch_size,
        per_device_eval_batch_size=recipe.batch_size,
        warmup_steps=0.1,
        seed=recipe.seed,
        use_cpu=not on_gpu,
        bf16=bf16,
        save_steps=save_steps,
        save_total_limit=2,
        logging_steps=save_steps,
        label_names=["labels"],
        prediction_loss_only=True,
        remove_unused_columns=False,
        report_to="none",
    )
    trainer = _Pretrainer(
        model.to(arguments.device),
        arguments,
        data_collator=Masker(load_tokenizer(recipe.encoder), recipe.objective == "span"),
        train_dataset=passages.train,
        eval_dataset=passages.held_out,
        optimizers=(optimizer, None),
    )
    return trainer, bool(missing)


def _load_model(recipe: Recipe, attention: str | None) -> tuple[Any, set[str]]:
    """The model, and the names of the weights that its checkpoint lacks."""
    options = {"dtype": torch.float32, "attn_implementation": attention}
    if recipe.from_scratch:
        config = AutoConfig.from_pretrained(recipe.encoder)
        model, missing = AutoModelForMaskedLM.from_config(config, **options), set()
    else:
        model, loading = AutoModelForMaskedLM.from_pretrained(
            recipe.encoder, output_loading_info=True, **options
        )
        missing = set(loading["missing_keys"])
    if recipe.objective == "span":
        embeddings = model.get_input_embeddings()
        model.span_boundary = SpanBoundaryHead(embeddings, model.config.hidden_size)
    return model, missing


def _fingerprint(recipe: Recipe, passages: Passages) -> str:
    digest = hashlib.sha256(repr(recipe).encode())
    for window in passages.train:
        digest.update(window.ids.tobytes())
    return digest.hexdigest()[:16]
