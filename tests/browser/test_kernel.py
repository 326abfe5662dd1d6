"""No edit is lost, and no process is left, whatever happens to the kernel or the page."""

import contextlib

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.annotator import Annotator
from tests.browser.lab import wait_until

DRUGS = ["Aspirin", "Insulin", "Codeine", "Heparin", "Lithium"]
TEXT = " ".join(f"{drug} was given." for drug in DRUGS)


def finish(widget, drugs):
    for drug in drugs:
        widget.label(drug, "Drug")
        widget.press("Enter")


def exported_drugs(widget):
    return [line.split("\t")[2] for line in (widget.export() / "a.ann").read_text().splitlines()]


def kernel_process(lab):
    return psutil.Process(lab.python("import os", value="os.getpid()"))


def alive(processes):
    living = []
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def workers(kernel):
    """The kernel's children, but for the tracker that multiprocessing keeps for good."""
    found = []
    for child in alive(kernel.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            if "resource_tracker" not in " ".join(child.cmdline()):
                found.append(child)
    return found


@contextlib.contextmanager
def another_cell_running(widget):
    flag = widget.folder / "wake"
    sleep = f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.05)"
    widget.lab.run_cell(f"print('asleep', flush=True)\n{sleep}", index=1, wait=False)
    try:
        expect(widget.page.locator(".jp-OutputArea-output").last).to_have_text("asleep")
        yield
    finally:
        flag.touch()


@pytest.fixture
def subshells(lab, request):
    """JupyterLab's setting for whether widget messages pass a running cell."""
    if request.param != "disabled" and not lab.kernel("supportsSubshells"):
        pytest.skip("This ipykernel has no subshells")
    default = lab.kernel("commsOverSubshells")
    lab.kernel(f"commsOverSubshells = {request.param!r}")
    yield
    lab.kernel(f"commsOverSubshells = {default!r}")


@pytest.mark.parametrize("subshells", ["disabled"], indirect=True)
def test_edits_wait_for_a_busy_kernel_and_then_save_in_order(subshells, widget):
    widget.start(TEXT)
    with another_cell_running(widget):
        finish(widget, DRUGS)
        expect(widget.saving).to_have_text("11 pending")
        expect(widget.root).to_contain_text("Waiting for the kernel")
    assert exported_drugs(widget) == DRUGS


@pytest.mark.parametrize("subshells", ["disabled"], indirect=True)
def test_no_edit_is_taken_for_a_sentence_that_is_about_to_be_joined(subshells, widget):
    widget.start("Aspirin was given. Pain ended.", "T1\tDrug 0 7\tAspirin\n")
    with another_cell_running(widget):
        widget.root.focus()
        widget.press("j")
        widget.mark("given")
        widget.press("1", "Enter")
        expect(widget.notices).to_contain_text("yet to make your last change")
        expect(widget.entities).to_have_count(1)
    expect(widget.text).to_have_text("Aspirin was given. Pain ended.")
    expect(widget.notices).to_be_empty()
    widget.label("Pain", "Sign")
    assert len(widget.save_and_export()) == 2


@pytest.mark.parametrize("subshells", ["perCommTarget"], indirect=True)
def test_with_subshells_edits_save_while_another_cell_runs(subshells, widget):
    widget.start(TEXT)
    with another_cell_running(widget):
        finish(widget, DRUGS)
        widget.expect_saved()
    assert exported_drugs(widget) == DRUGS


def test_a_message_that_the_kernel_swallows_is_sent_again(widget, lab):
    widget.create(widget.write({"a.txt": "Aspirin was given."}))
    lab.run_cell("shown = project.annotate(); shown")
    lab.python(
        "def swallow_one_save(_, message, buffers):\n"
        "    if message['type'] == 'save' and not lost: lost.append(message)\n"
        "    else: shown._receive(shown, message, buffers)\n"
        "lost = []; shown.on_msg(shown._receive, remove=True); shown.on_msg(swallow_one_save)"
    )
    finish(widget, DRUGS[:1])
    assert exported_drugs(widget) == DRUGS[:1]
    assert lab.python(value="len(lost)") == 1


def test_a_widget_that_is_slow_to_load_still_hears_the_kernel(widget):
    # Too slow for anywidget's patience, which is two seconds.
    widget.page.evaluate("""() => {
        delete window.annotatorWidgetModules;
        const create = URL.createObjectURL;
        let blobs = 0;
        URL.createObjectURL = (blob) => {
            if (++blobs < 3) return create(blob);
            URL.createObjectURL = create;
            const pause = "await new Promise((wake) => setTimeout(wake, 2500));";
            return create(new Blob([pause, blob], { type: blob.type }));
        };
    }""")
    widget.start("Aspirin was given.")
    finish(widget, DRUGS[:1])
    assert exported_drugs(widget) == DRUGS[:1]


def test_a_reload_comes_back_to_the_draft(widget, lab):
    widget.start(TEXT)
    finish(widget, DRUGS[:1])
    widget.label("Insulin", "Drug")
    widget.expect_saved()
    lab.reload()
    expect(widget.button("Drug: Insulin")).to_be_visible()
    widget.button("Save and next").click()
    finish(widget, DRUGS[2:])
    assert exported_drugs(widget) == DRUGS


def test_two_views_of_one_widget_mirror_each_other(widget, lab):
    widget.create(widget.write({"a.txt": TEXT}))
    lab.run_cell("shown = project.annotate(project.sentences()); display(shown, shown)")
    first, second = (Annotator(lab, view) for view in (0, 1))
    first.label("Aspirin", "Drug")
    first.expect_saved()
    expect(second.entities).to_have_text(["Drug"])
    second.label("given", "Verb")
    expect(first.entities).to_have_count(2)
    expect(second.notices).to_be_empty()


def test_a_dead_worker_is_reported_while_saving_goes_on(widget, lab):
    widget.start(TEXT)
    kernel = kernel_process(lab)

    def kill_workers_until_reported():
        for worker in workers(kernel):
            with contextlib.suppress(psutil.NoSuchProcess):
                worker.kill()
        return widget.root.locator(".aw-error").count()

    wait_until(kill_workers_until_reported, "the error to show")
    finish(widget, DRUGS)
    assert exported_drugs(widget) == DRUGS


def test_edits_outlive_a_killed_kernel(widget, lab):
    widget.start(TEXT)
    kernel = kernel_process(lab)
    finish(widget, DRUGS[:3])
    widget.expect_saved()
    wait_until(lambda: workers(kernel), "the worker to start")
    children = kernel.children(recursive=True)

    kernel.suspend()
    finish(widget, DRUGS[3:4])
    kernel.kill()
    widget.page.locator(".jp-Dialog").get_by_role("button", name="Ok").click()
    widget.label("Lithium", "Drug")
    expect(widget.saving).to_have_text("3 pending")
    wait_until(lambda: not alive(children), "the orphaned worker to end")

    lab.wait_for_kernel()
    widget.reopen()
    expect(widget.button("Drug: Lithium")).to_be_visible()
    widget.press("Enter")
    assert exported_drugs(widget) == DRUGS
    expect(widget.notices).to_be_empty()


def test_interrupt_rerun_and_restart_leave_no_stray_worker(widget, lab):
    widget.start(TEXT)
    kernel = kernel_process(lab)
    finish(widget, DRUGS[:1])
    wait_until(lambda: workers(kernel), "the worker to start")
    worker = workers(kernel)

    lab.kernel("interrupt()")
    finish(widget, DRUGS[1:2])
    widget.expect_saved()
    assert workers(kernel) == worker
    expect(widget.notices).to_be_empty()

    widget.reopen()
    finish(widget, DRUGS[2:3])
    widget.expect_saved()
    wait_until(lambda: len(workers(kernel)) == 1, "a single worker")

    children = kernel.children(recursive=True)
    lab.restart_kernel()
    finish(widget, DRUGS[3:4])
    expect(widget.saving).to_have_text("2 pending")
    wait_until(lambda: not alive(children), "the old kernel's worker to end")

    widget.reopen()
    finish(widget, DRUGS[4:])
    assert exported_drugs(widget) == DRUGS
    lab.python("project.close()")
    assert workers(kernel_process(lab)) == []
