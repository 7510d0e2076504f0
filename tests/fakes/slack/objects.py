"""User and conversation objects, with the fields that Slack's SDK samples give them."""

from tests.fakes.slack.workspace import BOT_USER, SISTER, TEAM


def user(slack, account):
    """As `users.info` gives it. Another organisation's people come without their roles."""
    name = account.id[1:].lower()
    profile = {"real_name": name.title(), "display_name": name, "team": account.team}
    described = {"id": account.id, "team_id": account.team, "name": name, "profile": profile}
    described |= {"is_bot": account.id == BOT_USER, "is_app_user": False}
    if not slack.is_ours(account.team):
        # Only somebody who shares no channel with the app is a stranger.
        rooms = (room for room in slack.channels.values() if room.kind != "im")
        met = any({account.id, BOT_USER} <= room.members for room in rooms)
        return described if met else described | {"is_stranger": True}
    described |= {"deleted": False, "is_admin": False, "is_owner": False}
    described["is_restricted"] = account.guest is not None
    described["is_ultra_restricted"] = account.guest == "single"
    if slack.enterprise:
        described["enterprise_user"] = {
            "id": account.id,
            "enterprise_id": slack.enterprise,
            "enterprise_name": "Fund Group",
            "teams": [account.team],
        }
    return described


def conversation(slack, channel):
    """As `conversations.info` gives it. A private channel is `is_channel`, and not `is_group`."""
    teams = {slack.account(member).team for member in channel.members}
    across_workspaces = bool(slack.enterprise) and SISTER in teams
    described = {
        "id": channel.id,
        "is_im": channel.kind == "im",
        "is_archived": channel.archived,
        "is_shared": channel.shared or across_workspaces,
        "is_ext_shared": channel.shared,
        "is_org_shared": across_workspaces,
        "context_team_id": TEAM,
    }
    if channel.kind == "im":
        return described | {"user": min(channel.members - {BOT_USER})}
    described |= {"name": channel.id[1:].lower(), "is_channel": True, "is_group": False}
    described |= {"is_mpim": False, "is_private": channel.private, "is_pending_ext_shared": False}
    described |= {"is_member": BOT_USER in channel.members, "shared_team_ids": sorted(teams)}
    if channel.shared:
        described["internal_team_ids"] = sorted(filter(slack.is_ours, teams))
        described["connected_team_ids"] = sorted(teams)
    return described
