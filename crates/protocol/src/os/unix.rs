//! Unix: a socket file in a folder that only its owner can enter.

use std::fs::{self, DirBuilder, File, Permissions};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::os::unix::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::{io, process};

use interprocess::local_socket::traits::StreamCommon;
use interprocess::local_socket::{GenericFilePath, Name, ToFsName};
use rustix::process::geteuid;

use crate::Error;

/// Where a container has its folder from the desktop.
pub const MOUNT: &str = "/run/sayso";

const SOCKET: &str = "sayso.sock";
const PRIVATE: u32 = 0o700;
const STICKY: u32 = 0o1000;

/// The longest path of a socket that `ssh` is given. It adds 17 bytes while it binds, and macOS takes 103.
const MAX_PLAIN_BYTES: usize = 86;

/// Where a socket is. Keep it for as long as its name is in use.
#[derive(Debug)]
pub struct Address {
    folder: PathBuf,
    file: String,
    handle: Option<File>,
}

impl Address {
    /// The app's socket in a folder.
    pub(crate) fn within(folder: &Path) -> io::Result<Self> {
        Self::of(folder, SOCKET)
    }

    /// A socket's path holds about 100 bytes, so on Linux a longer folder is named by an open handle to it.
    pub fn of(folder: &Path, file: &str) -> io::Result<Self> {
        let mut address = Self { folder: folder.to_owned(), file: file.to_owned(), handle: None };
        if SocketAddr::from_pathname(address.path()).is_err() {
            address.open_folder()?;
        }
        Ok(address)
    }

    fn open_folder(&mut self) -> io::Result<&File> {
        if !cfg!(target_os = "linux") {
            return Err(io::Error::other("its path is too long or unusual: set `SAYSO_HOME` to a shorter one"));
        }
        Ok(self.handle.insert(File::open(&self.folder)?))
    }

    /// The socket's file.
    pub fn path(&self) -> PathBuf {
        self.folder.join(&self.file)
    }

    /// The name to bind or connect to.
    pub fn name(&self) -> io::Result<Name<'static>> {
        let by_handle = |folder: &File| format!("/proc/self/fd/{}/{}", folder.as_raw_fd(), self.file).into();
        self.handle.as_ref().map_or_else(|| self.path(), by_handle).to_fs_name::<GenericFilePath>()
    }

    /// A path to the socket for this user's other programs, of which [`is_plain_socket_path`] holds.
    pub fn plain_path(&mut self) -> io::Result<String> {
        if let Some(path) = self.path().to_str().filter(|path| is_plain_socket_path(path)) {
            return Ok(path.to_owned());
        }
        let folder = self.open_folder()?.as_raw_fd();
        Ok(format!("/proc/{}/fd/{folder}/{}", process::id(), self.file))
    }

    /// Moves a bound socket to where every user may connect to it. Its mode is set first, so that nothing in the
    /// other folder, which may be a container's to write, is ever followed.
    pub fn publish_at(&self, other: &Self) -> io::Result<()> {
        fs::set_permissions(self.path(), Permissions::from_mode(0o666))?;
        fs::rename(self.path(), other.path())
    }
}

/// Whether `ssh` takes a socket's path as it stands. It splits one at `:`, and expands `%`, `~` and `${…}` in it.
pub fn is_plain_socket_path(path: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-@+".contains(&byte);
    path.starts_with('/') && path.len() <= MAX_PLAIN_BYTES && path.bytes().all(is_plain)
}

/// Fails unless the other end of a connection runs as this user.
pub fn check_peer(stream: &impl StreamCommon) -> Result<(), Error> {
    if stream.peer_creds()?.euid() == Some(geteuid().as_raw()) { Ok(()) } else { Err(Error::OtherUser) }
}

/// The same for a forwarded socket, on which an SSH server may also listen as root.
pub(crate) fn check_forwarder(stream: &impl StreamCommon) -> Result<(), Error> {
    if stream.peer_creds()?.euid() == Some(0) { Ok(()) } else { check_peer(stream) }
}

pub(crate) fn create_open_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(PRIVATE).create(path)?;
    let folder = fs::metadata(path)?;
    if folder.uid() != geteuid().as_raw() {
        return Err(io::Error::other("it belongs to another user"));
    }
    if folder.mode() & STICKY != 0 {
        return Err(io::Error::other("it is shared with other users"));
    }
    if folder.mode() & 0o077 != 0 {
        fs::set_permissions(path, Permissions::from_mode(PRIVATE))?;
    }
    Ok(())
}
