import json

import pytest

from tests.runtime.support import Project

pytestmark = pytest.mark.hosts


def test_claude_code_lists_the_tools_and_stages_a_team(turn, shop):
    shop.write({".mcp.json": {"mcpServers": {"agt": {"command": "agt", "args": ["mcp"]}}}})
    shop.write({".claude/settings.local.json": {"enableAllProjectMcpServers": True}})
    create = ("mcp__agt__agent_teams_create", {"name": "Audit", "profile": "audit"})
    approve = ("mcp__agt__agent_teams_approve", {"confirmation": "I approve"})
    requests = turn("claude", shop, "Use a team to audit this", create, approve)
    offered = [
        [tool for tool in json.loads(request)["tools"] if "agent_teams_" in tool["name"]] for request in requests
    ]
    assert len(offered[0]) == 14 and offered[0] == offered[-1]
    assert "You are the captain" in requests[0] and "- audit: Read-only" in requests[0]
    assert Project(shop.path).agt("team", "status", "--json").json["phase"] == "staged"
