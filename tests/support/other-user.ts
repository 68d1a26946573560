/** Running a program as someone else, which only root can do. */

export const IS_ROOT = process.getuid?.() === 0;

/** Put before a command, to run it as `nobody`. */
export const AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"];
