import json

import numpy as np
import pytest
import torch
from torch import nn

from diacviz.errors import DiacvizError
from diacviz.training import loop
from diacviz.training.loop import Run
from diacviz.training.optimizer import Muon
from diacviz.training.settings import Settings
from diacviz.training.state import Position


class Killed(BaseException):
    pass


class Scripted:
    """A task whose validation losses are given, and whose checkpoint is the number of validations so far."""

    identity = "scripted"

    def __init__(self, losses):
        self.network, self.losses, self.validations = nn.Linear(1, 1), losses, 0

    def plan_epoch(self, rng):
        return [0, 1]

    def loss(self, item, rng, position):
        return self.network(torch.ones(1)).sum(), 10

    def validate(self):
        self.validations += 1
        return {"loss": self.losses[self.validations - 1]}

    def save(self, path):
        path.write_text(str(self.validations))


def test_early_stopping_halves_the_rate_and_keeps_the_best_model(tmp_path):
    run = Run(Scripted([3, 4, 2, 2.5, 2.1, 2.2, 0]), Settings(patience=3, plateau_factor=0.5), tmp_path)
    assert run.train()
    assert run.position.epoch == 6
    assert run.position.rate_factor == 0.5**4
    assert (tmp_path / "model.safetensors").read_text() == "3"
    log = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    assert [record["tokens"] for record in log] == [20, 40, 60, 80, 100, 120]


def test_a_pretrained_model_is_kept_if_training_only_harms_it(tmp_path, capsys):
    assert Run(Scripted([1, 2, 3]), Settings(patience=2), tmp_path, is_pretrained=True).train()
    assert (tmp_path / "model.safetensors").read_text() == "1"
    report = capsys.readouterr().err
    assert report.startswith("step 0,") and report.count("not kept") == 2


def test_a_model_from_elsewhere_is_not_overwritten(tmp_path):
    (tmp_path / "model.safetensors").write_text("mine")
    with pytest.raises(DiacvizError, match="would overwrite"):
        Run(Scripted([1]), Settings(epochs=1), tmp_path)


def test_nothing_stops_a_run_in_its_grace_epochs(tmp_path):
    run = Run(Scripted([1, 2, 3, 4, 5]), Settings(patience=1, grace_epochs=4), tmp_path)
    run.train()
    assert (tmp_path / "model.safetensors").read_text() == "4"


def test_the_first_budget_to_be_spent_ends_the_run(tmp_path):
    run = Run(Scripted([1] * 9), Settings(tokens=50, epochs=9), tmp_path)
    assert run.train()
    assert run.position.tokens == 50


def test_a_loss_that_diverges_is_reported(tmp_path):
    task = Scripted([1])
    task.network.bias.data.fill_(np.inf)
    with pytest.raises(DiacvizError, match="Lower the recipe's rate"):
        Run(task, Settings(epochs=1), tmp_path).train()


@pytest.mark.parametrize("optimizer", ["adam", "muon"])
def test_a_killed_run_resumes_to_the_same_weights(toy_run, monkeypatch, optimizer):
    tables = f"""
        [model]
        word_hidden = 32
        vertical_dropout = 0.2
        [training]
        optimizer = "{optimizer}"
        epochs = 2
        final_rate = 0
        batches_per_step = 2
        [noise]
        hints = 0.5
        careless_spelling = 0.5
        [sources.train]
        weight = 0.25
        word_list_passes = 0.05
        [windows]
        length = 6
    """

    def prepare(out):
        run = toy_run(tables=tables, out=out)
        monkeypatch.setattr(run.task, "save", lambda path: path.touch())
        return run

    whole = prepare("whole")
    whole.train()

    killed = prepare("killed")
    assert not killed.train(stop_after_minutes=0)
    killed = prepare("killed")
    loss, last_step = killed.task.loss, whole.position.step - 1

    def loss_until_killed(item, rng, position):
        # The last steps before the kill are never saved.
        monkeypatch.setattr(loop, "SECONDS_BETWEEN_SAVES", 0 if position.step < last_step - 2 else 1000)
        if position.step == last_step:
            raise Killed
        return loss(item, rng, position)

    monkeypatch.setattr(killed.task, "loss", loss_until_killed)
    with pytest.raises(Killed):
        killed.train()

    resumed = prepare("killed")
    assert resumed.position.step == last_step - 2
    assert resumed.train()
    torch.testing.assert_close(
        resumed.task.network.state_dict(), whole.task.network.state_dict(), rtol=0, atol=0
    )


def test_a_damaged_state_is_named(tmp_path):
    Run(Scripted([1]), Settings(epochs=1), tmp_path).train(stop_after_minutes=0)
    state = tmp_path / "state.safetensors"
    state.write_bytes(state.read_bytes()[:-4])
    with pytest.raises(DiacvizError, match=r"state\.safetensors is damaged"):
        Run(Scripted([1]), Settings(epochs=1), tmp_path)


def test_a_gpus_padded_batches_give_the_same_loss(toy_run):
    task = toy_run().task
    task.network.eval()
    windows = task.plan_epoch(np.random.default_rng(0))[0]
    losses = []
    for padding in (0, 1 << 30):
        task.examples.padding = padding
        losses.append(task.loss(windows, np.random.default_rng(0), Position())[0])
    torch.testing.assert_close(*losses)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_muon_steps_as_torchs_own_does(dtype):
    torch.manual_seed(0)
    ours, theirs = (nn.Parameter(torch.ones(24, 8)) for _ in range(2))
    optimizers = Muon([ours], 0.1, dtype), torch.optim.Muon([theirs], adjust_lr_fn="match_rms_adamw")
    for gradient in torch.randn(3, 24, 8):
        ours.grad, theirs.grad = gradient.clone(), gradient.clone()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 1
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - 1).norm()  # Theirs computes in bfloat16.


@pytest.mark.parametrize("rank", [0, 1, 5])
def test_muon_adds_no_direction_that_a_small_batchs_gradient_lacks(rank):
    torch.manual_seed(0)
    matrix = nn.Parameter(torch.zeros(256, 64))
    matrix.grad = torch.randn(256, rank) @ torch.randn(rank, 64)
    muon = Muon([matrix], 0, torch.float32)
    muon.param_groups[0]["lr"] = 1 / (0.2 * 256**0.5)
    muon.step()
    sizes = torch.linalg.svdvals(matrix.detach())
    assert ((sizes[:rank] - 1).abs() < 0.35).all() and (sizes[rank:] < 0.01).all()


def test_a_folder_with_another_run_is_refused(toy_run, data):
    toy_run().train(stop_after_minutes=0)
    with pytest.raises(DiacvizError, match="another recipe or other data"):
        toy_run(tables="[training]\nrate = 0.1")
    (data / "val.txt").write_text("ذَهَبَ الْوَلَدُ", encoding="utf-8")
    with pytest.raises(DiacvizError, match="another recipe or other data"):
        toy_run()
