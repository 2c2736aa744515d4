"""Which tier of model works, within the contract's `model_policy`."""

from aet.protocol.contract import MODEL_TIERS
from aet.tasks.approval import Approval
from agt.store.config import Config, model_for
from agt.store.records import Json, Workflow, now


def _policy(approval: Approval | None) -> Json:
    policy = approval.terms.settings.get("model_policy") if approval else None
    return policy if isinstance(policy, dict) else {}


def first(approval: Approval | None) -> str:
    return tier if (tier := _policy(approval).get("default_tier")) in MODEL_TIERS else MODEL_TIERS[0]


def permitted(approval: Approval | None) -> list[str]:
    policy = _policy(approval)
    if str(policy.get("escalation_allowed")).lower() in ("false", "no", "off"):
        return list(MODEL_TIERS[: MODEL_TIERS.index(first(approval)) + 1])
    return [tier for tier in MODEL_TIERS if tier in (policy.get("allowed_tiers") or MODEL_TIERS)]


def escalate(workflow: Workflow, config: Config, approval: Approval | None, role: str, reason: str) -> None:
    """To the next tier that has a model of its own, if there is one."""
    tier = workflow["tier"]
    for higher in MODEL_TIERS[MODEL_TIERS.index(tier) + 1 :]:
        if higher in permitted(approval) and model_for(config, higher) != model_for(config, tier):
            facts = {"at": now(), "role": role, "from": tier, "to": higher, "reason": reason}
            workflow["tier"] = higher
            workflow["escalations"].append(facts | {"usage_so_far": dict(workflow["usage"])})
            return
