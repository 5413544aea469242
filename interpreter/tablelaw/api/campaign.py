"""Starting a campaign folder, or a file in the current one, as `init` and `new` do."""

from tablelaw.campaign.folder import FIRST_ENCOUNTER, FIRST_RULE, WORKFLOW, write_campaign
from tablelaw.campaign.install_source import InstallSource, recorded_source, told_source
from tablelaw.campaign.starters import DEFAULT_RULESET, FOLDER_OF, write_starter

__all__ = [
    "DEFAULT_RULESET",
    "FIRST_ENCOUNTER",
    "FIRST_RULE",
    "FOLDER_OF",
    "WORKFLOW",
    "InstallSource",
    "recorded_source",
    "told_source",
    "write_campaign",
    "write_starter",
]
