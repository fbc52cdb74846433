import type { runProgram } from "../programs.ts";
import { askPowerShell } from "./powershell.ts";

const RUN_KEYS = ["HKCU:\\Software", "HKLM:\\Software", "HKLM:\\Software\\WOW6432Node"]
  .flatMap((base) => ["Run", "RunOnce"].map((name) => `'${base}\\Microsoft\\Windows\\CurrentVersion\\${name}'`))
  .join(",");

const SOURCES = {
  registry: `@(${RUN_KEYS} | Where-Object { Test-Path $_ } | Get-Item | ForEach-Object { $key = $_; $key.GetValueNames() | ForEach-Object { @{ name = $key.Name + '\\' + $_; command = [string]$key.GetValue($_) } } })`,
  folders:
    "@('Startup','CommonStartup' | ForEach-Object { Get-ChildItem -File -LiteralPath ([Environment]::GetFolderPath($_)) } | ForEach-Object { $command = $_.FullName; if ($_.Extension -eq '.lnk') { $link = (New-Object -ComObject WScript.Shell).CreateShortcut($_.FullName); $command = $link.TargetPath + ' ' + $link.Arguments }; @{ name = $_.FullName; command = $command } })",
  tasks:
    "@(Get-ScheduledTask | Where-Object { [int]$_.State -ne 1 } | ForEach-Object { @{ name = $_.TaskPath + $_.TaskName; command = ($_.Actions | Where-Object Execute | ForEach-Object { $_.Execute + ' ' + $_.Arguments }) -join '; ' } })",
  services:
    "@(Get-CimInstance Win32_Service | Where-Object StartMode -eq 'Auto' | ForEach-Object { @{ name = 'Service ' + $_.Name; command = $_.PathName } })",
};

const KINDS = { registry: "Run key", folders: "Startup folder item", tasks: "scheduled task", services: "service" };
/** Windows makes and renames these at each logon and update, and they run only libraries that it has registered. */
const SHARED_HOST = /^[a-z]:\\Windows\\System32\\svchost\.exe -k [\w -]+$/i;

export async function readWindowsStartup(run: typeof runProgram, onGap: (reason: string) => void) {
  const answers = await askPowerShell(run, SOURCES);
  return (Object.keys(KINDS) as (keyof typeof KINDS)[]).flatMap((source) => {
    const rows = answers[source];
    if (!Array.isArray(rows)) onGap(`Windows did not list its ${KINDS[source]}s.`);
    return (Array.isArray(rows) ? rows : [])
      .map((row) => ({ kind: KINDS[source], name: String(row?.name), command: String(row?.command ?? "").trim() }))
      .filter(({ command }) => command !== "" && !SHARED_HOST.test(command));
  });
}
