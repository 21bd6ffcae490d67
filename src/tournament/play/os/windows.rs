//! An engine's processes as a job object, which Windows ends when its handle closes. So even a runner
//! that is killed outright leaves nothing behind.

use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdout, Command, ExitStatus};
use std::ptr::{from_mut, from_ref, null, null_mut};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_AFFINITY,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, GetProcessAffinityMask, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SUSPEND_RESUME, PROCESS_VM_READ,
};

const CHUNK_BYTES: usize = 4096;
const QUEUED_CHUNKS: usize = 16;

// These are the only calls that stop all the threads of a process at once. Task Manager uses them too.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtSuspendProcess(process: RawHandle) -> i32;
    fn NtResumeProcess(process: RawHandle) -> i32;
}

pub struct ProcessGroup {
    pub child: Child,
    job: OwnedHandle,
    peak_memory: u64,
    suspended: Vec<OwnedHandle>,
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
    /// If `processors` are given, it and its children run only on those.
    pub fn spawn(command: &mut Command, processors: &[usize]) -> io::Result<ProcessGroup> {
        // SAFETY: both pointers may be null, and the result is a handle of our own, or null.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        // A crash must end the engine, not open a dialog that waits for a click.
        basic.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        for processor in processors {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_AFFINITY;
            basic.Affinity |= 1 << processor;
        }

        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let mut group = ProcessGroup { child, job, peak_memory: 0, suspended: Vec::new() };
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

    /// How the engine's own process ended, if it has. Its pipes may live on in its children.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }

    /// `T` is the plain structure of numbers that belongs to `class`.
    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let (mut answer, size) = (T::default(), size_of::<T>() as u32);
        let (job, pointer) = (self.job.as_raw_handle(), from_mut(&mut answer).cast());
        // SAFETY: the handle is open, and the call writes at most `size` bytes, all of which are numbers.
        unsafe { QueryInformationJobObject(job, class, pointer, size, null_mut()) };
        answer
    }

    fn processes(&self, access: u32) -> Vec<OwnedHandle> {
        let list: ProcessList = self.query(JobObjectBasicProcessIdList);
        let open = |&id: &usize| {
            // SAFETY: the call takes only numbers, and its result is a handle of our own, or null.
            let process =
                unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, 0, id as u32)) };
            OwnedHandle::try_from(process).ok()
        };
        list.ids.iter().take(list.listed as usize).filter_map(open).collect()
    }

    /// Measures the memory of the engine's processes.
    pub fn survey(&mut self) {
        let processes = self.processes(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ);
        self.peak_memory = self.peak_memory.max(processes.iter().map(peak_working_set).sum());
    }

    /// The sum of each process's peak working set, which is what Piskvork holds to the limit.
    pub fn peak_memory(&self) -> u64 {
        self.peak_memory
    }

    pub fn processor_time(&self) -> Duration {
        let times: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            self.query(JobObjectBasicAccountingInformation);
        Duration::from_nanos(100 * (times.TotalUserTime + times.TotalKernelTime) as u64)
    }

    /// Windows does not tell the state of another program's threads.
    pub fn is_runnable(&self) -> bool {
        false
    }

    pub fn is_in_timed_sleep(&self) -> bool {
        false
    }

    pub fn suspend(&mut self) {
        if self.suspended.is_empty() {
            self.suspended = self.processes(PROCESS_SUSPEND_RESUME);
            // SAFETY: each handle is open, with the right to suspend.
            self.suspended
                .retain(|process| unsafe { NtSuspendProcess(process.as_raw_handle()) } >= 0);
        }
    }

    pub fn resume(&mut self) {
        for process in self.suspended.drain(..) {
            // SAFETY: the handle is open, with the right to resume.
            unsafe { NtResumeProcess(process.as_raw_handle()) };
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // An error means that there is nothing left to kill. The rest go with the job's handle.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn peak_working_set(process: &OwnedHandle) -> u64 {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has the stated size.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters.PeakWorkingSetSize as u64
}

/// The processors that this program may run on.
pub fn allowed_processors() -> Vec<usize> {
    let (mut own, mut of_system) = (0, 0);
    // SAFETY: the handle of the current process is always valid, and the call writes only the two masks.
    unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut own, &mut of_system) };
    (0..usize::BITS as usize).filter(|processor| own >> processor & 1 == 1).collect()
}

/// An engine's stdout. Windows cannot wait on such a pipe for a limited time, so a thread reads it.
pub struct OutputPipe(Receiver<Vec<u8>>);

impl OutputPipe {
    pub fn new(mut stdout: ChildStdout) -> io::Result<OutputPipe> {
        let (sender, chunks) = sync_channel(QUEUED_CHUNKS);
        std::thread::Builder::new().spawn(move || {
            let mut chunk = [0; CHUNK_BYTES];
            while let Ok(length @ 1..) = stdout.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(OutputPipe(chunks))
    }

    /// Returns `None` if nothing comes within `wait`, and 0 bytes at the end of the output. The buffer
    /// must hold a whole chunk.
    pub fn read(&mut self, buffer: &mut [u8], wait: Duration) -> Option<usize> {
        match self.0.recv_timeout(wait) {
            Ok(chunk) => {
                buffer[..chunk.len()].copy_from_slice(&chunk);
                Some(chunk.len())
            }
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(0),
        }
    }
}

/// No process can leave a job, so there is nothing to adopt.
pub struct Reaper;

impl Reaper {
    pub fn start() -> Reaper {
        Reaper
    }
}

/// Windows has no signals that reach all of a job's processes.
pub fn was_told_to_end(_: ExitStatus) -> bool {
    false
}
