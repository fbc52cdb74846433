import { ensureInstalled, run } from "./project.mjs";
import { ensurePrograms } from "./system-packages.mjs";

ensureInstalled();
ensurePrograms({
  "7zz": "7zip",
  "/usr/share/android-framework-res": "android-framework-res",
  "/usr/share/doc/gsettings-desktop-schemas": "gsettings-desktop-schemas",
  aapt: "aapt",
  apksigner: "apksigner",
  bwrap: "bubblewrap",
  bzip2: "bzip2",
  curl: "curl",
  chromium: "chromium",
  clamd: "clamav-daemon",
  crontab: "cron",
  "/usr/bin/convert": "imagemagick",
  exiftool: "libimage-exiftool-perl",
  flatpak: "flatpak",
  gcab: "gcab",
  genisoimage: "genisoimage",
  gsettings: "libglib2.0-bin",
  "heif-enc": "libheif-examples",
  openssl: "openssl",
  journalctl: "systemd",
  ip: "iproute2",
  nft: "nftables",
  ping: "iputils-ping",
  pactl: "pulseaudio-utils",
  pulseaudio: "pulseaudio",
  setfacl: "acl",
  setfattr: "attr",
  ssh: "openssh-client",
  sshd: "openssh-server",
  strace: "strace",
  xz: "xz-utils",
  zip: "zip",
});
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)]);
