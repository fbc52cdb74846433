#!/usr/bin/env node
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { WorkerProcesses } from "../protections/malware/worker/processes.ts";

const programFolder = dirname(fileURLToPath(import.meta.url));
const workers = new WorkerProcesses(programFolder, false);

// People and file managers scan single files, where starting up is most of the time. So the worker starts
// before anything else is even loaded, and the two processes load side by side.
if (process.argv[2] === "scan") workers.startAhead();

void import("./run.ts").then(({ run }) => run(process.argv.slice(2), programFolder, workers));
