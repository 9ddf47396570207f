"""Starting a build, and watching any job."""

from fastapi import APIRouter
from starlette.responses import Response

from estante.api.messages import UnknownNameError
from estante.web.builds import ALLOWANCES
from estante.web.responses import from_script, go
from estante.web.site import local
from estante.web.visit import Visiting

router = APIRouter()


@router.post("/build/{kind}")
def build(visit: Visiting, kind: str, subject: str = "", then: str = "/") -> Response:
    if kind not in ALLOWANCES:
        raise UnknownNameError("unknown.build", kind, ALLOWANCES)
    return go(f"/jobs/{visit.site.build(kind, subject, local(then)).id}")


@router.get("/jobs")
def strip(visit: Visiting) -> Response:
    return visit.page("job_strip")


@router.get("/jobs/{job_id}")
def progress(visit: Visiting, job_id: str) -> Response:
    """A job's page asks for itself until the job ends, and then moves on unless there is more to say."""
    job = visit.site.jobs.find(job_id)
    if job is not None:
        job.seen = job.ended
        removed = job.seen and job.kind == "remove" and job.result
        if not job.seen or job.problem or job.notices or removed:
            return visit.page("job", job=job, ended=job.seen, removed=removed, notable=None)
    then = "/?job=gone" if job is None else job.then
    return Response(headers={"HX-Redirect": then}) if from_script(visit.request) else go(then)


@router.post("/jobs/{job_id}/stop")
def stop(visit: Visiting, job_id: str) -> Response:
    if (job := visit.site.jobs.find(job_id)) is None:
        return go("/")
    job.stopping = job.stoppable
    return go(f"/jobs/{job.id}")
