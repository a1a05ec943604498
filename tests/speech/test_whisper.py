"""Getting the speech model, and what the real one hears."""

import json
import re
import subprocess

import huggingface_hub
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from support.command import storyreel as command

import storyreel
from storyreel import StoryreelError
from storyreel.core.errors import ModelUnavailableError
from storyreel.core.time import Span
from storyreel.detectors.speech import whisper
from storyreel.detectors.speech.conversion import CHECKPOINT_FILES
from storyreel.detectors.speech.detector import SpeechDetector
from storyreel.detectors.speech.model import CONVERTED_FILES, original, prepared_model
from storyreel.pipeline.options import SPECS, Options
from storyreel.video.recording import Recording


def test_offline_there_is_one_line_and_no_retry(monkeypatch):
    asked = []

    def offline(*arguments, **settings):
        asked.append(arguments)
        raise RuntimeError("no route")

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", offline)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(
        ModelUnavailableError, match=r"^cannot download openai/whisper-base .*`speech_model`$"
    ):
        prepared_model(None)
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["model.safetensors"], "has no config.json"),
        (CHECKPOINT_FILES, "not a Whisper checkpoint"),
        (CONVERTED_FILES, "not a Whisper model"),
    ],
)
def test_a_folder_that_is_no_model_is_the_users_to_mend(tmp_path, files, message):
    for name in files:
        (tmp_path / name).write_text("{}")
    with pytest.raises(StoryreelError, match=message) as raised:
        whisper.Whisper(prepared_model(tmp_path), "cpu")
    assert not isinstance(raised.value, ModelUnavailableError)


def test_a_size_is_no_path_and_a_folder_is():
    assert [SPECS["speech_model"].is_path(value) for value in ("small", "../small")] == [False, True]
    assert [SPECS["domain"].is_path(value) for value in ("soccer", "small", ["x"])] == [False, True, True]


def test_a_gpu_whose_trial_fails_is_not_used(tmp_path, monkeypatch):
    def aborts(arguments, **settings):
        raise subprocess.CalledProcessError(-6, arguments)

    monkeypatch.setattr("ctranslate2.get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(subprocess, "run", aborts)
    assert not whisper.gpu_works(tmp_path)
    monkeypatch.setattr(subprocess, "run", lambda arguments, **settings: None)
    assert whisper.gpu_works(tmp_path / "other")


@pytest.mark.slow
def test_a_meeting_is_transcribed_from_a_checkpoint_and_the_model_is_mended(data, tmp_path, monkeypatch):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path / "cache"))
    sound, checkpoint = data / "speech" / "ami_four_speakers.flac", original("base")
    (prepared_model(checkpoint) / "model.bin").write_bytes(b"cut short")
    command("transcribe", sound, "--speech-model", checkpoint, "-o", tmp_path / "a.json")
    ours, truth = (json.loads(path.read_text()) for path in (tmp_path / "a.json", sound.with_suffix(".json")))
    heard, said = (re.findall(r"[\w']+", one["text"].lower()) for one in (ours, truth))
    assert ours["language"] == "en" and Levenshtein.distance(heard, said) / len(said) < 0.36
    words = [word for segment in ours["segments"] for word in segment["words"]]
    in_its_turn = [
        any(
            turn["start"] - 0.3 <= word["start"] <= turn["end"] and word["word"].strip(" .,?") in turn["text"]
            for turn in truth["turns"]
        )
        for word in words
    ]
    assert np.mean(in_its_turn) > 0.8


@pytest.mark.slow
def test_a_converted_folder_hears_spanish_in_a_span_and_nothing_in_a_crowd(data, tmp_path, monkeypatch):
    folder = prepared_model(None)
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    detector = SpeechDetector(Options(speech_model=folder))
    phrases = list(detector.listen(Recording([data / "speech" / "commentary_es.opus"]), [Span(1, 37, 50)]))
    (found,) = (one for one in phrases if "barcelona" in one.text.lower())
    assert found.details["language"] == "es" and 42 < found.span.end < 44.2
    for name in ("kra_oly_throw_in.mp4", "boca_shot.mp4"):
        assert storyreel.transcribe(data / "clips" / "soccer" / name, speech_model=folder) == []
