import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeMachine } from "../support/machine.ts";
import { joined } from "../support/samples.ts";

const STOCK_PACKAGES =
  "base-files bash dash passwd diffutils login libpam-modules apt cron cron-daemon-common openssh-server";
const COPY_PACKAGES = `
  mkdir -p usr/{bin,sbin,lib} var/lib/dpkg/{info,updates} etc root && ln -s usr/bin usr/sbin usr/lib .
  dpkg-query --listfiles $1 | grep '^/.' | grep -Ev '^/(proc|sys|dev|s?bin|lib)$|^/usr/share/(doc|man|locale|info)' |
    tar -c --no-recursion --ignore-failed-read -T - 2>/dev/null | tar -xp --keep-directory-symlink
  for name in $1; do dpkg-query --control-show $name md5sums > var/lib/dpkg/info/$name.md5sums; dpkg-query --listfiles $name > var/lib/dpkg/info/$name.list; done
  dpkg-query --status $1 > var/lib/dpkg/status
  cp usr/share/base-files/profile etc/profile && cp usr/share/openssh/sshd_config etc/ssh/
  cp /usr/share/base-passwd/passwd.master etc/passwd && cp /usr/share/base-passwd/group.master etc/group
  sed 's/:.*/:*:20000:0:99999:7:::/' etc/passwd > etc/shadow && chmod 640 etc/shadow`;

/** A machine whose system folder is empty but for what the test puts there. */
export function bareSystem(command) {
  const machine = makeMachine({}, command);
  const system = machine.env.CYD_SYSTEM_ROOT;
  const at = (path) => join(system, path);
  function put(path, content, options = {}) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), typeof content === "string" ? joined(content) : content, options);
  }
  mkdirSync(at("etc"), { recursive: true });
  return { ...machine, system, at, put, append: (path, text) => appendFileSync(at(path), joined(text)) };
}

/** Debian's real files with sshd and cron, and one user. TEST_STOCK_ROOT names a debootstrap folder to copy instead. */
export function stockSystem() {
  const machine = bareSystem();
  const { TEST_STOCK_ROOT } = process.env;
  if (TEST_STOCK_ROOT) execFileSync("cp", ["-a", `${TEST_STOCK_ROOT}/.`, machine.system]);
  else execFileSync("bash", ["-c", COPY_PACKAGES, "copy", STOCK_PACKAGES], { cwd: machine.system, stdio: "pipe" });
  machine.append("etc/passwd", "kim:x:1000:1000::/home/kim:/bin/bash\n");
  execFileSync("bash", ["-c", "mkdir -p home && cp -r etc/skel home/kim && chmod 700 home/kim"], {
    cwd: machine.system,
  });
  return machine;
}

/** Every name, mode, owner and content under a folder. */
export const snapshotOf = (folder, more = "") =>
  execFileSync(
    "bash",
    [
      "-c",
      `find . ! -type d -printf '%p %m %u %l ${more}\\n' | sort; find . -type f -print0 | sort -z | xargs -0r md5sum`,
    ],
    {
      cwd: folder,
      encoding: "latin1",
      maxBuffer: 2 ** 26,
    },
  );

export const PATIENT = { timeout: 45_000, interval: 200 };

export const threatsOf = async (server) => (await server.get("/api/perpetual-defense/status")).perpetualThreats;

export async function sweep(server) {
  return (await server.call("POST /api/perpetual-defense/sweep")).body.perpetualThreats;
}

export const contain = (server, { id }) => server.call("POST /api/perpetual-defense/contain", { threatId: id });

export const unit = (command) => `[Unit]\nDescription=Helper\n\n[Service]\nExecStart=${command}\n`;
