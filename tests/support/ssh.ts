/** Another machine: a real `sshd` on loopback, a home folder with no desktop, and a network that can fail. */

import { mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { connect, createServer, type Server, type Socket } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";

import type { Desktop } from "./desktop.ts";
import { freePort, listenAnywhere } from "./ports.ts";
import { type Process, run, until } from "./process.ts";
import { SAYSO, User } from "./user.ts";

export interface Setup {
  /** More lines for `sshd_config`, and for the client's configuration. They override the others. */
  server?: string[];
  client?: string[];
  /** The host's `SAYSO_HOME`, within its home folder. */
  folder?: string;
}

/** What lies between the desktop and the host. */
class Network {
  readonly #server: Server;
  readonly #sockets = new Set<Socket>();
  #isCut = false;

  constructor(to: number) {
    this.#server = createServer((near) => {
      if (this.#isCut) return void near.destroy();
      const far = connect(to, "127.0.0.1");
      near.pipe(far).pipe(near);
      for (const end of [near, far]) this.#sockets.add(end.on("error", () => {}).unref());
    }).unref();
  }

  listen(): Promise<number> {
    return listenAnywhere(this.#server);
  }

  /** Closes every connection, and lets no new one through. */
  cut(): void {
    this.#isCut = true;
    this.#sockets.forEach((socket) => socket.destroy());
  }

  /** Leaves the connections open and carries nothing more on them, as when a laptop sleeps. */
  freeze(): void {
    this.#isCut = true;
    this.#sockets.forEach((socket) => socket.unpipe().pause());
  }

  /** Lets new connections through. */
  mend(): void {
    this.#isCut = false;
  }
}

export class SshHost {
  private constructor(
    /** The user there. Their programs get no display. */
    readonly user: User,
    readonly network: Network,
    /** Holds the keys and the configurations. */
    readonly folder: string,
  ) {}

  /** Starts a host that the client's configuration calls `devbox`, with `sayso` in its `~/.local/bin`. */
  static async start(desktop: Desktop, setup: Setup = {}): Promise<SshHost> {
    const folder = mkdtempSync(join(desktop.folder, "ssh-"));
    const at = (name: string): string => join(folder, name);
    const user = await User.withoutDesktop(desktop);
    user.env.SAYSO_HOME = join(user.home, setup.folder ?? ".sayso");
    mkdirSync(join(user.home, ".local/bin"), { recursive: true });
    symlinkSync(SAYSO, join(user.home, ".local/bin/sayso"));
    for (const key of ["host", "client"]) await run("ssh-keygen", ["-qN", "", "-t", "ed25519", "-f", at(key)], user);
    writeFileSync(at("known_hosts"), `devbox ${readFileSync(at("host.pub"), "utf8")}`);

    const port = await freePort();
    const network = new Network(port);
    const variables = Object.entries(user.env).map(([name, value]) => `"${name}=${value}"`);
    const server = `ListenAddress 127.0.0.1:${port}
      HostKey ${at("host")}
      AuthorizedKeysFile ${at("client.pub")}
      AuthenticationMethods publickey
      PidFile none
      StrictModes no
      PermitUserRC no
      SetEnv ${variables.join(" ")}`;
    const client = `HostName 127.0.0.1
      Port ${await network.listen()}
      User ${userInfo().username}
      HostKeyAlias devbox
      UserKnownHostsFile ${at("known_hosts")}
      GlobalKnownHostsFile /dev/null
      UpdateHostKeys no
      IdentityFile ${at("client")}
      IdentitiesOnly yes
      BatchMode yes`;
    writeFileSync(at("sshd_config"), [...(setup.server ?? []), server].join("\n"));
    writeFileSync(at("ssh_config"), [...(setup.client ?? []), client].join("\n"));

    // As root it insists on this empty folder, which its service would make.
    if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true, mode: 0o755 });
    const sshd = user.launch("/usr/sbin/sshd", ["-D", "-e", "-f", at("sshd_config")]);
    await until("sshd to listen", () => sshd.stderr.includes("Server listening") || !sshd.running);
    if (!sshd.running) throw new Error(`sshd did not start: ${(await sshd.exit).stderr}`);
    return new SshHost(user, network, folder);
  }

  /** Runs `sayso connect` on a user's desktop. */
  connect(from: User, ...flags: string[]): Process {
    return from.launch(SAYSO, ["connect", "devbox", ...flags, "--", "-F", join(this.folder, "ssh_config")]);
  }

  /** The same, and waits until the link is up. */
  async link(from: User, ...flags: string[]): Promise<Process> {
    const link = this.connect(from, ...flags);
    await says(link, /Connected to/);
    return link;
  }

  async stop(): Promise<void> {
    this.network.cut();
    await this.user.leave();
  }
}

/** Waits until `sayso connect` has printed something. */
export async function says(link: Process, news: RegExp): Promise<void> {
  await until(`${news} from \`sayso connect\``, () => news.test(link.stdout) || !link.running);
  if (!link.running) throw new Error(`\`sayso connect\` ended: ${(await link.exit).stderr}`);
}
