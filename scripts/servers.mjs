// Real servers on loopback for the tests of tables: Postgres, and a Trino coordinator with two workers.
//
//   node scripts/servers.mjs start        prints the variables that the tests read
//   node scripts/servers.mjs stop
//   node scripts/servers.mjs run CMD...   starts them, runs CMD with those variables, and stops them
//
// LAZARET_SERVERS is the conda prefix that has postgresql and trino-server; micromamba makes it if it is absent.
// LAZARET_TRINO_JAVA gives each node other options, such as -Xmx4G for a large table.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { pbkdf2Sync, randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makeCertificate } from "../test/certificate.mjs";

const prefix = process.env.LAZARET_SERVERS ?? join(tmpdir(), "lazaret-servers");
const state = `${prefix}-state`;
const trinoHome = join(prefix, "opt/trino-server");
/** Tests run many small queries, for which Java's optimising compiler costs more than it saves. */
const JAVA_OPTIONS = (process.env.LAZARET_TRINO_JAVA ?? "-Xmx2G -XX:TieredStopAtLevel=1").split(" ");
const NODES = ["coordinator", "worker-1", "worker-2"];

function write(path, lines) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, `${lines.filter(Boolean).join("\n")}\n`);
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Postgres refuses to run as root. */
const owner = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
const postgres = (program, ...args) =>
  execFileSync(join(prefix, "bin", program), ["-D", join(state, "postgres/data"), ...args], { ...owner, cwd: state });

function startPostgres(port, { key, cert }) {
  const folder = join(state, "postgres");
  const password = randomBytes(12).toString("hex");
  write(join(folder, "password"), [password]);
  if (owner.uid) for (const path of [folder, key]) fs.chownSync(path, owner.uid, owner.gid);
  const login = ["-U", "lazaret", "-A", "scram-sha-256", "--pwfile", join(folder, "password")];
  postgres("initdb", ...login, "-E", "UTF8", "--no-locale", "--no-sync");
  const tls = `-c ssl=on -c ssl_key_file=${key} -c ssl_cert_file=${cert}`;
  const options = `-p ${port} -h 127.0.0.1 -k ${folder} -c fsync=off ${tls}`;
  postgres("pg_ctl", "-l", join(folder, "log"), "-o", options, "-w", "start");
  return `postgres://lazaret:${password}@127.0.0.1:${port}/postgres`;
}

/** A second door to the coordinator, with TLS and a password. Its one login is mapped to the user `lazaret`. */
function secureCoordinator(port, { key, cert }) {
  const etc = join(state, NODES[0], "etc");
  const [password, salt] = [randomBytes(12).toString("hex"), randomBytes(16)];
  const hash = pbkdf2Sync(password, salt, 1000, 32, "sha1").toString("hex");
  write(join(etc, "passwords"), [`lazaret@example.org:1000:${salt.toString("hex")}:${hash}`]);
  write(join(etc, "password-authenticator.properties"), [
    "password-authenticator.name=file",
    "file.password-file=etc/passwords",
  ]);
  write(join(etc, "tls.pem"), [fs.readFileSync(key), fs.readFileSync(cert)]);
  const settings = [
    "http-server.https.enabled=true",
    `http-server.https.port=${port}`,
    "http-server.https.keystore.path=etc/tls.pem",
    "http-server.authentication.type=PASSWORD",
    "http-server.authentication.password.user-mapping.pattern=(.*)@.*",
    "http-server.authentication.allow-insecure-over-http=true",
  ];
  return { settings, url: `trino://lazaret%40example.org:${password}@127.0.0.1:${port}/lake?ssl=true` };
}

function startTrinoNode(name, port, coordinator, settings) {
  const folder = join(state, name);
  const isCoordinator = port === coordinator;
  write(join(folder, "etc/config.properties"), [
    `coordinator=${isCoordinator}`,
    isCoordinator && "node-scheduler.include-coordinator=false",
    isCoordinator && "web-ui.enabled=false",
    `http-server.http.port=${port}`,
    "http-server.log.enabled=false",
    ...settings,
    `discovery.uri=http://127.0.0.1:${coordinator}`,
    // So that a dead worker fails its query in seconds, not minutes.
    "query.remote-task.max-error-duration=20s",
  ]);
  write(join(folder, "etc/catalog/memory.properties"), ["connector.name=memory"]);
  write(join(folder, "etc/catalog/lake.properties"), [
    "connector.name=iceberg",
    "iceberg.catalog.type=TESTING_FILE_METASTORE",
    `hive.metastore.catalog.dir=file://${join(state, "lake")}`,
  ]);
  const properties = {
    config: "etc/config.properties",
    "node.environment": "lazaret",
    "node.id": name,
    "node.bind-ip": "127.0.0.1",
    "node.internal-address": "127.0.0.1",
    "plugin.dir": join(state, "plugin"),
  };
  const log = fs.openSync(join(folder, "log"), "w");
  const java = [
    join(prefix, "bin/java"),
    ...JAVA_OPTIONS,
    "-XX:ReservedCodeCacheSize=512M",
    "-XX:+UseG1GC",
    "-XX:+ExitOnOutOfMemoryError",
    "-Djdk.attach.allowAttachSelf=true",
    "-Dfile.encoding=UTF-8",
    ...Object.entries(properties).map(([key, value]) => `-D${key}=${value}`),
    ...["-cp", join(trinoHome, "lib/*"), "io.trino.server.TrinoServer"],
  ];
  const child = spawn("nice", java, { cwd: folder, detached: true, stdio: ["ignore", log, log] });
  child.unref();
  write(join(folder, "pid"), [child.pid]);
}

async function activeWorkers(port) {
  const headers = { "X-Trino-User": "lazaret" };
  const body = "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active' AND NOT coordinator";
  let page = await (await fetch(`http://127.0.0.1:${port}/v1/statement`, { method: "POST", headers, body })).json();
  while (page.nextUri && !page.data) page = await (await fetch(page.nextUri, { headers })).json();
  return page.data?.[0][0];
}

async function start() {
  if (!fs.existsSync(trinoHome)) {
    const packages = ["postgresql", "trino-server=434"];
    execFileSync("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages], { stdio: [0, 2, 2] });
  }
  await stop();
  for (const folder of ["plugin", "lake"]) fs.mkdirSync(join(state, folder), { recursive: true });
  // Loading all fifty plugins would take most of the time to start.
  for (const name of ["iceberg", "memory", "password-authenticators"])
    fs.symlinkSync(join(trinoHome, "plugin", name), join(state, "plugin", name));
  const [postgresPort, securePort, ...ports] = await freePorts(2 + NODES.length);
  const certificate = makeCertificate(state);
  const secure = secureCoordinator(securePort, certificate);
  const shared = `internal-communication.shared-secret=${randomBytes(32).toString("hex")}`;
  for (const [at, name] of NODES.entries())
    startTrinoNode(name, ports[at], ports[0], [shared, ...(at === 0 ? secure.settings : [])]);
  const variables = {
    LAZARET_TEST_POSTGRES: startPostgres(postgresPort, certificate),
    LAZARET_TEST_CERTIFICATE: certificate.cert,
    LAZARET_TEST_TRINO_TLS: secure.url,
    LAZARET_TEST_TRINO: `trino://lazaret@127.0.0.1:${ports[0]}/lake`,
  };
  for (const deadline = Date.now() + 600_000; (await activeWorkers(ports[0]).catch(() => 0)) !== 2; await sleep(1000)) {
    const dead = NODES.find((name) => !pidOf(name));
    if (dead || Date.now() > deadline) {
      const log = fs.readFileSync(join(state, dead ?? NODES[0], "log"), "utf8");
      throw new Error(`Trino did not start.\n${log.slice(-4000)}`);
    }
  }
  return { ...variables, LAZARET_TEST_WORKER_PID: pidOf("worker-2") };
}

/** Only while that id is still the node's: one from before a restart may be another program's by now. */
function pidOf(name) {
  const path = join(state, name, "pid");
  if (!fs.existsSync(path)) return null;
  const pid = Number(fs.readFileSync(path, "utf8"));
  return spawnSync("ps", ["-ww", "-o", "args=", "-p", pid]).stdout.includes(join(state, "plugin")) ? pid : null;
}

async function stop() {
  for (const pid of NODES.map(pidOf)) if (pid) process.kill(pid, "SIGKILL");
  while (NODES.some(pidOf)) await sleep(100);
  if (fs.existsSync(join(state, "postgres/data/postmaster.pid"))) {
    try {
      postgres("pg_ctl", "-m", "immediate", "-w", "stop");
    } catch {
      // It had ended already, and pg_ctl has said so.
    }
  }
  fs.rmSync(state, { recursive: true, force: true });
}

const [verb, command, ...args] = process.argv.slice(2);
if (verb === "stop") await stop();
else if (verb === "start") {
  const variables = await start().catch((error) => stop().then(() => Promise.reject(error)));
  for (const [name, value] of Object.entries(variables)) console.log(`export ${name}='${value}'`);
} else if (verb === "run" && command) {
  // The command gets the terminal's signal too, and the servers are stopped once it has ended.
  process.on("SIGINT", () => {});
  try {
    const env = { ...process.env, ...(await start()) };
    process.exitCode = spawnSync(command, args, { stdio: "inherit", env }).status ?? 1;
  } finally {
    await stop();
  }
} else {
  console.error("Usage: node scripts/servers.mjs start | stop | run COMMAND...");
  process.exitCode = 2;
}
