//! An engine's processes as a job object, which Windows ends when its handle closes: even a runner
//! that is killed outright leaves nothing behind.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::{from_mut, from_ref, null, null_mut};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_VM_READ,
};

pub struct ProcessGroup {
    pub child: Child,
    job: OwnedHandle,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[derive(Default)]
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; 32],
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        // SAFETY: both pointers may be null, and the result is a handle of our own, or null.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // A crash must end the engine, not open a dialog that waits for a click.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;

        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let mut group = ProcessGroup { child, job };
        let job = group.job.as_raw_handle();
        // SAFETY: both handles are open, and `limits` is of the stated class and size.
        let joined = unsafe {
            SetInformationJobObject(
                job,
                JobObjectExtendedLimitInformation,
                from_ref(&limits).cast(),
                size_of_val(&limits) as u32,
            ) != 0
                && AssignProcessToJobObject(job, group.child.as_raw_handle()) != 0
        };
        let error = io::Error::last_os_error();
        // A process that has already ended cannot join, and counts as a crash.
        if joined || group.exit().is_some() { Ok(group) } else { Err(error) }
    }

    /// Of the engine's own process. Its pipes may live on in its children.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }

    /// The sum of each process's peak working set, which is what Piskvork holds to the limit.
    pub fn peak_memory(&self) -> u64 {
        let mut list = ProcessList::default();
        // SAFETY: the handle is open, and `list` has the class's layout and the stated size.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                JobObjectBasicProcessIdList,
                from_mut(&mut list).cast(),
                size_of::<ProcessList>() as u32,
                null_mut(),
            );
        }
        list.ids.iter().take(list.listed as usize).filter_map(|&id| peak_of(id as u32)).sum()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // An error means that there is nothing left to kill. The rest go with the job's handle.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Nothing leaves a job.
pub struct Orphanage;

impl Orphanage {
    pub fn open() -> Orphanage {
        Orphanage
    }
}

/// There are no such signals.
pub fn was_told_to_end(_: ExitStatus) -> bool {
    false
}

fn peak_of(id: u32) -> Option<u64> {
    let access = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ;
    // SAFETY: the call takes only numbers, and its result is a handle of our own, or null.
    let process = unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id)) };
    let process = OwnedHandle::try_from(process).ok()?;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has the stated size.
    let read = unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    (read != 0).then_some(counters.PeakWorkingSetSize as u64)
}
