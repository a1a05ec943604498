"""`storyreel evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from storyreel.cli import flags, learning
from storyreel.cli.learning import refuse_options
from storyreel.cli.terminal import printable, progress_bar
from storyreel.core.errors import StoryreelError


def evaluate(
    data: learning.Data,
    train: Annotated[
        Path | None, Option(metavar="FOLDER", help="Train on this folder; test on DATA.")
    ] = None,
    model: flags.ModelFile = None,
    folds: Annotated[int | None, Option(min=2, metavar="K", help="Cross-validate within DATA.")] = None,
    leave_one_out: Annotated[
        bool, Option("--leave-one-out", help="Test each recording, having trained on all the others.")
    ] = False,
    method: flags.Method = None,
    grouping: learning.Grouping = None,
    windows: learning.Windows = None,
    settings: learning.Settings = None,
    length: Annotated[
        str | None, Option(metavar="TIME", help="One length for all, in place of each editor's own.")
    ] = None,
    fill: Annotated[
        bool, Option("--fill", help="The thesis's rule: add groups until the length is reached or passed.")
    ] = False,
    profile: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Cut for this viewer, and measure utility.")
    ] = None,
    personalise: Annotated[str, Option(metavar="HOW", help="weights or bias.")] = "weights",
    plotline: Annotated[str | None, Option(metavar="NAME", help="controversy or skill.")] = None,
    no_commentary: Annotated[
        bool, Option("--no-commentary", help="Hide the commentary of the tested recordings.")
    ] = False,
    minutes: Annotated[
        bool, Option("--minutes", help="Round the tested recordings' times to the minute, as a ticker does.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with each recording's scores.")] = False,
    plots: Annotated[
        Path | None, Option(metavar="FOLDER", help="Draw length error, utility and coherence against length.")
    ] = None,
    thesis: Annotated[
        bool, Option("--thesis", help="With --train: every table of Dolbear's chapters 4 to 6, in Markdown.")
    ] = False,
    domain: flags.DomainName = None,
    results: flags.Results = None,
    squads: flags.Squads = None,
    cuts: learning.Cuts = None,
    spotter: flags.SpotterFile = None,
    splits: learning.Splits = None,
    ablations: Annotated[
        bool, Option("--ablations", help="For HDF5: vary pairs, batch, lambda and the preferences.")
    ] = False,
) -> None:
    """Measure a method against editors' cuts. With no options: the bundled model of DATA's domain."""
    protocols = {"train": train, "model": model, "folds": folds, "leave_one_out": leave_one_out}
    shaping = {"method": method, "grouping": grouping, "windows": windows, "set": settings}
    testing = {"length": length, "fill": fill, "personalise": personalise != "weights", "plotline": plotline}
    testing |= {"no_commentary": no_commentary, "minutes": minutes, "json": as_json}
    if learning.is_for_commentary(data, method):
        from storyreel.evaluation.commentary import evaluate_commentary

        unused: dict[str, object] = {
            "profile": profile,
            "plots": plots,
            "thesis": thesis,
            "results": results,
            "squads": squads,
        }
        unused |= {"grouping": grouping, "windows": windows, "splits": splits, "ablations": ablations}
        refuse_options("to commentary", **protocols, **testing | {"json": None}, **unused)
        with progress_bar() as progress:
            heard = evaluate_commentary(
                data, cuts, spotter, domain, learning.typed_settings(settings), progress
            )
        print(json.dumps(heard.to_data(), indent=2) if as_json else heard.text())
        return
    refuse_options("without --method commentary", cuts=cuts, spotter=spotter)
    if data.is_file():
        from storyreel.evaluation.videos import evaluate_hdf5

        learning.require_hdf5(data)
        others = {"profile": profile, "plots": plots, "thesis": thesis, "domain": domain, "results": results}
        shaping["method"] = None if method == "multiranker" else method
        refuse_options("to an HDF5 file", **protocols, **shaping, **testing, **others, squads=squads)
        with progress_bar() as progress:
            tables = evaluate_hdf5(data, splits, ablations, progress)
        print(tables)
        return

    from storyreel.core.profile import Profile
    from storyreel.core.time import parse_length
    from storyreel.domains import is_bundled, load_domain
    from storyreel.evaluation import folds as holding
    from storyreel.evaluation.cuts import Conditions
    from storyreel.evaluation.plots import draw_plots
    from storyreel.evaluation.report import report_on
    from storyreel.model import default_model, load_model
    from storyreel.pipeline.options import Options
    from storyreel.storage.profile_file import read_profile
    from storyreel.training import read_examples

    refuse_options("to a folder", splits=splits, ablations=ablations)
    if sum(map(bool, protocols.values())) > 1:
        raise StoryreelError("choose one of --train, --model, --folds and --leave-one-out")
    if not (train or folds or leave_one_out):
        refuse_options("without --train, --folds or --leave-one-out", set=settings)
    if thesis and not train:
        raise StoryreelError("--thesis needs --train FOLDER, from which each of its methods learns")
    if thesis:
        refuse_options("with --thesis", **shaping, **testing)
    elif len(profile or ()) > 1:
        raise StoryreelError("give one --profile; only --thesis compares several")
    profiles = [read_profile(path) for path in profile or ()]
    recipe = learning.recipe_from(method, grouping, windows, settings)
    conditions = Conditions(
        parse_length(length) if length else None,
        fill,
        profiles[0] if profiles else Profile(),
        options=Options(plotline=plotline, personalise=personalise),
        commentary=not no_commentary,
        minutes=minutes,
    )
    fitted = load_model(model) if model else None
    if fitted:
        refuse_options(f"to this {fitted.method} model", method=method not in (None, fitted.method))
    carried = fitted.domain if fitted and not is_bundled(fitted.domain) else None
    chosen = load_domain(domain) if domain else carried

    with progress_bar() as progress:
        examples = read_examples(data, chosen, results, squads, progress)
        if train:
            training = read_examples(train, chosen, results, squads, progress)
            holding.refuse_shared(training, examples)
        if thesis:
            from storyreel.evaluation.thesis import thesis_tables

            text = thesis_tables(training, examples, profiles, plots, progress)
        else:
            if folds or leave_one_out:
                held_out = holding.cross_validated(examples, recipe, folds or len(examples), progress)
                protocol = f"{folds} folds" if folds else "leave-one-out"
            elif train:
                held_out = holding.under_model(examples, recipe.fit(training))
                protocol = f"trained on {len(training)} others"
            else:
                fitted = fitted or default_model(examples[0].timeline, method)
                held_out = holding.under_model(examples, fitted, grouping, windows)
                protocol = printable(f"the model {model.name}") if model else "the bundled model"
            report = report_on(held_out, protocol, conditions, progress)
            text = json.dumps(report.to_data(), indent=2) if as_json else report.text()
            if plots:
                draw_plots(held_out, conditions, profiles, plots, progress)
    print(text)
