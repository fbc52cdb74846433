/** Each layer, and the layers that it may import besides itself. */
const MAY_IMPORT = {
  store: [],
  core: ["store"],
  contract: ["core"],
  platform: ["core"],
  helper: ["core", "platform"],
  protections: ["core", "platform", "store", "helper"],
  server: ["contract", "core", "platform", "protections", "store"],
  cli: ["contract", "core", "platform", "protections", "store", "server", "helper"],
  web: ["contract"],
};

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

module.exports = {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([layer, allowed]) =>
      forbid(
        `${layer}-imports-one-way`,
        { path: `^src/${layer}/` },
        { path: "^src/", pathNot: `^src/(${[layer, ...allowed].join("|")})/` },
      ),
    ),
    forbid(
      "contract-shares-only-words",
      { path: "^src/contract/" },
      { path: "^src/core/", pathNot: "/vocabulary\\.ts$" },
    ),
    forbid(
      "core-has-no-http-and-no-os",
      { path: "^src/core/" },
      { path: "^(node:)?(fs|os|net|https?|child_process)(/|$)|node_modules/(fastify|execa)/" },
    ),
    forbid("protections-have-no-http-server", { path: "^src/protections/" }, { path: "node_modules/@?fastify/" }),
    forbid(
      "features-stand-alone",
      { path: "^src/web/features/([^/]+)/" },
      { path: "^src/web/(features|app)/", pathNot: "^src/web/features/$1/" },
    ),
    forbid("primitives-know-no-feature", { path: "^src/web/(ui|api|lib)/" }, { path: "^src/web/(features|app)/" }),
    forbid("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only", "dynamic-import"] } }),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "^src/.*\\.(test|fixture)\\.ts$" },
    tsPreCompilationDeps: true,
  },
};
