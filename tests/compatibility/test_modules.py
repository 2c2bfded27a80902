from importlib import import_module

import pytest

# Each module that the docs named before it moved, with some of what it held.
MOVED = {
    "interpreter.backends.shortcut": "assemble_shortcut built_in",
    "interpreter.driven": "Wanted DrivenMachine",
    "interpreter.runtime.concealment": "end blur",
    "interpreter.runtime.observe": "seats_in add_marks",
    "interpreter.runtime.repair": "conflicts swap",
    "interpreter.runtime.search": "descend conclude",
    "interpreter.translate": "translate",
    "ruleset.api.probe": "Probe",
    "ruleset.api.state": "State",
    "ruleset.compiler.cellsets": "includes nth_lowest",
    "ruleset.compiler.cut": "Pause cut",
    "ruleset.compiler.drawing": "Pool write_drawer",
    "ruleset.compiler.purity": "mentions conjuncts",
    "ruleset.lab.batch": "usual_games Lab",
    "ruleset.lab.cluster": "connected Cluster",
    "ruleset.lab.figures": "Table blank_figures",
    "ruleset.lab.report": "bare_report full_report",
    "ruleset.lab.wording": "settings lineup",
    "ruleset.lab.workers": "keeps_dying Processes",
    "ruleset.language.builtins": "Call Builtin",
    "ruleset.language.secret_picks": "conceal_picks is_face_down",
    "ruleset.language.tracing": "Value Tracer",
    "ruleset.play.cuts": "Cut explain_cut",
    "ruleset.spec.damage": "Halt Damage",
    "ruleset.validate.leaks": "LeakCheck",
    "ruleset.validate.sampling": "rules_out play_samples",
    "ruleset.validate.secrecy": "Showing Secrecy",
    "ruleset.validate.steering": "Steering",
}


@pytest.mark.parametrize("old", MOVED)
def test_a_moved_module_imports_from_where_it_was(old):
    module = import_module(old)
    assert module is import_module(module.__name__)
    assert module.__name__ != old
    assert [name for name in MOVED[old].split() if not hasattr(module, name)] == []
