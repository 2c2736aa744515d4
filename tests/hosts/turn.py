"""One headless turn of a real host. It refuses to run anywhere but in a network namespace with loopback alone."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import model

KEY = "dummy-key-for-the-scripted-model"


def claude(repo, url, prompt):
    trust = {"projects": {repo: {"hasTrustDialogAccepted": True}}, "customApiKeyResponses": {"approved": [KEY[-20:]]}}
    quiet = ("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
    return (
        ["claude", "-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,Write,mcp__agt"],
        {".claude.json": {"hasCompletedOnboarding": True, **trust}},
        {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, **dict.fromkeys(quiet, "1")},
    )


def codex(repo, url, prompt):
    config = f"""model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", env_key = "KEY", wire_api = "responses" }}
projects."{repo}".trust_level = "trusted"
"""
    # The flag stands in for the review of the hooks that a person does once.
    command = ["codex", "exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", prompt]
    return command, {".codex/config.toml": config}, {"KEY": KEY}


def gemini(repo, url, prompt):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
    }
    return (
        ["gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt],
        {".gemini/settings.json": settings, ".gemini/trustedFolders.json": {repo: "TRUST_FOLDER"}},
        {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_NO_RELAUNCH": "true"},
    )


def opencode(repo, url, prompt):
    provider = {"npm": "@ai-sdk/anthropic", "models": {"m": {}}, "options": {"baseURL": f"{url}/v1", "apiKey": KEY}}
    config = {
        "model": "scripted/m",
        "share": "disabled",
        "enabled_providers": ["scripted"],
        "provider": {"scripted": provider},
    }
    quiet = (f"OPENCODE_DISABLE_{name}" for name in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"))
    return (
        ["opencode", "run", *(["--command", *prompt[1:].split(" ", 1)] if prompt.startswith("/") else [prompt])],
        {".config/opencode/opencode.json": config},
        {"npm_config_offline": "true", "npm_config_fetch_retries": "0", **dict.fromkeys(quiet, "1")},
    )


def main():
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    if [link["ifname"] for link in json.loads(subprocess.check_output(["ip", "-j", "link", "show", "up"]))] != ["lo"]:
        sys.exit("This namespace has more than loopback.")
    host, repo, prompt, steps = json.load(sys.stdin)
    server = model.serve(steps)
    setup = {each.__name__: each for each in (claude, codex, gemini, opencode)}[host]
    command, files, variables = setup(repo, f"http://127.0.0.1:{server.server_port}", prompt)
    files[".profile"] = f"export PATH={os.environ['PATH']}\n"  # Codex runs commands in a login shell
    with tempfile.TemporaryDirectory(dir="/var/tmp") as home:  # Codex refuses a home in /tmp
        for name, content in files.items():
            Path(home, name).parent.mkdir(parents=True, exist_ok=True)
            Path(home, name).write_text(content if isinstance(content, str) else json.dumps(content))
        variables |= {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "SHELL": "/bin/bash", "PWD": repo}
        done = subprocess.run(
            command, cwd=repo, env=variables, timeout=180, stdin=subprocess.DEVNULL, capture_output=True
        )
    json.dump([done.returncode, (done.stdout + done.stderr).decode(errors="replace"), server.requests], sys.stdout)


main()
