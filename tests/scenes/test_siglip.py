import shutil
import subprocess

import numpy as np
import pytest
from support.scenes import seconds_within

import storyreel
from storyreel.core.progress import silent
from storyreel.video.frames import picture
from storyreel.video.probe import probe
from storyreel.video.scenes import vocabulary
from storyreel.video.scenes.checkpoint import FILES, default_checkpoint
from storyreel.video.scenes.encoder import load_encoder

SCENES = {
    "soccer/broadcast_wide_26s.mp4": ["soccer", "a sports stadium"],
    "formats/chaplin.mp4": ["Charlie Chaplin", "an old silent movie", "a man in a hat"],
    "formats/big_buck_bunny_0_30.webm": ["a cartoon", "an animated forest"],
    "formats/bikes.mp4": ["a bicycle", "a city street"],
}


def test_offline_there_is_a_clear_message(monkeypatch):
    import huggingface_hub

    def offline(*arguments, **settings):
        raise huggingface_hub.errors.LocalEntryNotFoundError("no network")

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", offline)
    with pytest.raises(storyreel.StoryreelError, match=r"cannot download .* `encoder`"):
        load_encoder()


def test_a_folder_that_is_no_checkpoint_is_refused(tmp_path):
    with pytest.raises(storyreel.StoryreelError, match=r"has no config\.json"):
        load_encoder(tmp_path)
    for name in FILES:
        (tmp_path / name).write_text('{"vision_config": {}, "text_config": {}}')
    with pytest.raises(storyreel.StoryreelError, match="not a SigLIP checkpoint"):
        load_encoder(tmp_path)


@pytest.mark.slow
def test_embeddings_match_transformers(data, tmp_path, monkeypatch):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from PIL import Image

    checkpoint = default_checkpoint(silent)
    frames = [Image.fromarray(picture(probe(data / "clips" / name), 6)) for name in SCENES]
    squares = np.stack([frame.resize((224, 224)) for frame in frames])
    phrases = ["A dog.", "people talking at a café", "very " * 100 + "long"]
    model = transformers.SiglipModel.from_pretrained(checkpoint)
    tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(checkpoint, pad_token="</s>")
    tokens = tokenizer(phrases, padding="max_length", truncation=True, max_length=64, return_tensors="pt")
    with torch.inference_mode():
        theirs = model(tokens.input_ids, torch.tensor(squares).permute(0, 3, 1, 2) / 127.5 - 1)
    expected = np.vstack([theirs.image_embeds, theirs.text_embeds])

    def cosines(encoder):
        return np.sum(expected * [*map(encoder.picture, squares), *map(encoder.phrase, phrases)], axis=1)

    assert cosines(load_encoder()).min() > 0.98
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    exact = load_encoder(checkpoint, fast=False)
    assert cosines(exact).min() > 0.9999
    logit = exact.scale * expected[0] @ expected[-1] + exact.bias
    assert logit == pytest.approx(theirs.logits_per_image[0, -1].item(), abs=1e-3)
    shutil.rmtree(tmp_path / "encoders", ignore_errors=True)


@pytest.mark.slow
def test_the_shipped_names_are_the_default_encoders():
    encoder = load_encoder()
    assert (vocabulary.SHIPPED / vocabulary._file_name(encoder)).is_file()
    names, embeddings = vocabulary.vocabulary(encoder)
    assert embeddings[-1] @ encoder.phrase(names[-1]) > 0.99


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_words_pick_the_right_real_scene(data, tmp_path):
    inputs = [part for name in SCENES for part in ("-ss", "0.5", "-i", data / "clips" / name)]
    alike = "".join(f"[{n}:v]fps=25,trim=end_frame=225,scale=640:360,setsar=1[v{n}];" for n in range(4))
    join = ["-filter_complex", f"{alike}[v0][v1][v2][v3]concat=4", "-an", "-preset", "veryfast"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *join, tmp_path / "joined.mp4"], check=True)
    story = storyreel.analyse(tmp_path / "joined.mp4")
    for place, phrases in enumerate(SCENES.values()):
        for phrase in phrases:
            plan = story.plan(storyreel.Profile(prefer=(phrase,)), 5)
            assert seconds_within(plan, 9 * place - 0.05, 9 * place + 9.05) > 4.8, phrase
        without = story.plan(storyreel.Profile(avoid=(phrases[-1],)), 15)
        assert seconds_within(without, 9 * place + 0.05, 9 * place + 8.95) == 0, phrases[-1]
    for length in (6, 10):
        for phrase in ("bicycles", *(theme.name for theme in story.valuer.themes())):
            plan = story.plan(storyreel.Profile(prefer=(phrase,)), length)
            assert f'Matches "{phrase}"' in [clip.reason for clip in plan.clips]
    assert (
        seconds_within(story.plan(storyreel.Profile(prefer=("no soccer", "not a cartoon")), 30), 0, 8.9) == 0
    )
    assert seconds_within(story.plan(storyreel.Profile(avoid=("a cartoon",)), 30), 18.05, 26.95) == 0
    for absent in ("the funny bit", "a dog", "an underwater coral reef"):
        assert "Nothing in the video" in story.plan(storyreel.Profile(prefer=(absent,)), 5).notes[0]


@pytest.mark.slow
def test_a_damaged_encoder_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("STORYREEL_CACHE", str(tmp_path))
    load_encoder()
    (weights,) = tmp_path.glob("encoders/*/text.weights")
    size = weights.stat().st_size
    weights.write_bytes(b"cut short")
    assert np.linalg.norm(load_encoder().phrase("a dog")) == pytest.approx(1, abs=1e-3)
    assert weights.stat().st_size == size
