import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Writes a key and a self-signed certificate for servers on loopback, and returns their paths. */
export function makeCertificate(folder, names = "IP:127.0.0.1") {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=tests -addext".split(" ");
  execFileSync("openssl", [...request, `subjectAltName=${names}`, "-keyout", key, "-out", cert], { stdio: "pipe" });
  return { key, cert };
}
