export const METHODS = {
  deploy: {
    name: "Deploy",
    effect:
      "Every connection stops, the open ones too. The computer keeps its address, so a reset reconnects it at once.",
  },
  emergency: {
    name: "Emergency",
    effect: "Nothing at all passes, and the radios are turned off. A Bluetooth keyboard or mouse stops working too.",
  },
};

export type Mode = keyof typeof METHODS;
