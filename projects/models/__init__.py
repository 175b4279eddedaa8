from projects.models.jobs import Job
from projects.models.people import ApiToken, Membership, Organisation, User
from projects.models.tenant import TenantModel
from projects.models.threads import Event, Project, Run, Step, Thread

__all__ = [
    "ApiToken",
    "Event",
    "Job",
    "Membership",
    "Organisation",
    "Project",
    "Run",
    "Step",
    "TenantModel",
    "Thread",
    "User",
]
