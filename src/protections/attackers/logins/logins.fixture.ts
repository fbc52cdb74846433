export const logged = (message, tag = "sshd[700]") => `Jun  9 21:14:03 attic ${tag}: ${message}`;

export const wrongPassword = (address, port = 51000, user = "admin") =>
  `Failed password for ${user} from ${address} port ${port} ssh2`;

/** As the log has them, with line endings. */
export const guesses = (address, count, user) =>
  Array.from({ length: count }, (_, index) => `${logged(wrongPassword(address, 51000 + index, user))}\n`).join("");
