"""`storyreel train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from storyreel.cli import flags, learning
from storyreel.cli.learning import refuse_options
from storyreel.cli.terminal import printable, progress_bar
from storyreel.core.progress import Progress


def train(
    data: learning.Data,
    output: Annotated[
        Path, Option("-o", "--output", metavar="MODEL", help="The model to write: .json, or .json.gz.")
    ],
    method: flags.Method = None,
    grouping: learning.Grouping = None,
    windows: learning.Windows = None,
    settings: learning.Settings = None,
    retain: Annotated[
        Path | None, Option(metavar="MODEL", help="Start from this cbr model, and add DATA's cases to it.")
    ] = None,
    domain: flags.DomainName = None,
    results: flags.Results = None,
    squads: flags.Squads = None,
    cuts: learning.Cuts = None,
    splits: learning.Splits = None,
    general: Annotated[
        bool, Option("--general", help="For HDF5: fit only the signals that suit any encoder.")
    ] = False,
    encoder: flags.Encoder = None,
) -> None:
    """Learn from editors' cuts, or learn to hear events in commentary."""
    from storyreel.domains import load_domain
    from storyreel.model import load_model
    from storyreel.storage.files import refuse_to_overwrite
    from storyreel.training.folders import holds_feeds, read_examples, speech_pairs, training_pairs
    from storyreel.training.recipe import retained

    named = [Path(path) for path in (data, domain, results, squads, splits, cuts) if path]
    # A model from an earlier run may lie beside the data and be replaced; a JSON feed there may not.
    within = [
        file for path in named for file in path.rglob("*") if not file.name.endswith((".json", ".json.gz"))
    ]
    refuse_to_overwrite(output, [*named, *within])
    shaping = {"grouping": grouping, "windows": windows, "set": settings}
    for_feeds = {**shaping, "retain": retain, "domain": domain, "results": results, "squads": squads}
    other_method = method not in (None, "multiranker")

    def learn(progress: Progress) -> str:
        if data.is_file():
            from storyreel.evaluation.videos import train_hdf5

            learning.require_hdf5(data)
            refuse_options("to an HDF5 file", method=other_method, encoder=encoder, cuts=cuts, **for_feeds)
            return train_hdf5(data, output, splits, general, progress)
        refuse_options("to a folder", splits=splits, general=general)
        if learning.is_for_commentary(data, method):
            from storyreel.training.spotter import fit_spotter
            from storyreel.training.spotter.matches import read_matches

            refuse_options("to commentary", encoder=encoder, **for_feeds | {"domain": None})
            refuse_to_overwrite(output, [speech for _, speech in speech_pairs(data)])
            matches = read_matches(data, load_domain(domain) if domain else None, cuts, progress)
            (spotter := fit_spotter(matches, progress)).save(output)
            return f"Wrote {output}: a --spotter for {spotter.domain}, from {len(matches)} recordings."
        refuse_options("without --method commentary", cuts=cuts)
        if not holds_feeds(data):
            from storyreel.training.videos import holds_bare_videos, train_on_videos

            if holds_bare_videos(data):
                refuse_options("to videos without feeds", method=other_method, **for_feeds)
                return train_on_videos(data, output, encoder, progress)
        refuse_options("to feeds", encoder=encoder)
        recipe = learning.recipe_from(method, grouping, windows, settings)
        base = load_model(retain) if retain else None
        if base:
            refuse_options("with --retain", method=method not in (None, base.method), **shaping)
        chosen = load_domain(domain) if domain else base.domain if base else None
        refuse_to_overwrite(output, [feed for feed, _ in training_pairs(data)])
        examples = read_examples(data, chosen, results, squads, progress)
        progress("Training", 0.0)
        model = retained(base, examples) if base else recipe.fit(examples)
        model.save(output)
        return f"Wrote {output}: {model.method} for {model.domain.name}, from {len(examples)} recordings."

    with progress_bar() as progress:
        done = learn(progress)
    print(printable(done))
