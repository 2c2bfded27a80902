"""`ruleset schema`"""

import json


def schema() -> None:
    """Print the JSON Schema of a spec, so that an editor completes and explains its keys."""
    from ruleset.spec.model.schema import json_schema

    print(json.dumps(json_schema(), indent=1))
