import fc from "fast-check";

// A fixed seed keeps a red run repeatable. PROPERTY_SEED explores other inputs.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 20260101) });
