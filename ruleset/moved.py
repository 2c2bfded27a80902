"""The modules that an earlier release's docs named, and where each is now."""

NEW_NAMES = {
    "ruleset.api.probe": "ruleset.engine.probe",
    "ruleset.api.state": "ruleset.api.game",
    "ruleset.compiler.cellsets": "ruleset.compiler.bitboards.cell_sets",
    "ruleset.compiler.cut": "ruleset.compiler.graph.cut",
    "ruleset.compiler.drawing": "ruleset.compiler.moves.random_moves",
    "ruleset.compiler.purity": "ruleset.language.analysis.purity",
    "ruleset.lab.batch": "ruleset.lab.run.batch",
    "ruleset.lab.cluster": "ruleset.lab.run.cluster",
    "ruleset.lab.figures": "ruleset.lab.measure.figures",
    "ruleset.lab.report": "ruleset.lab.measure.report",
    "ruleset.lab.wording": "ruleset.lab.measure.titles",
    "ruleset.lab.workers": "ruleset.lab.run.workers",
    "ruleset.language.builtins": "ruleset.language.check.builtins",
    "ruleset.language.secret_picks": "ruleset.language.analysis.secret_picks",
    "ruleset.language.tracing": "ruleset.language.analysis.tracing",
    "ruleset.spec.damage": "ruleset.spec.parse.error_collector",
    "ruleset.validate.leaks": "ruleset.validate.dynamic.leaks",
    "ruleset.validate.sampling": "ruleset.validate.dynamic.sampling",
    "ruleset.validate.secrecy": "ruleset.validate.static.secrecy",
    "ruleset.validate.steering": "ruleset.validate.dynamic.steering",
}
