package dev.ringway.proxy.versus;

import dev.ringway.testing.Await;
import dev.ringway.testing.Program;
import dev.ringway.testing.RespClient;
import dev.ringway.testing.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** One kind of pool through its faults. The seed picks their order, the servers that they strike, and the writes. */
final class Trial {
    private static final int SERVERS = 3;
    private static final Duration WATCHED = Duration.ofSeconds(1);

    private final Setup setup;
    private final long seed;
    private final Random random;
    private final Pair pair;
    private final Clients clients;
    private final Audit audit;

    Trial(Setup setup, long seed, Path folder) {
        this.setup = setup;
        this.seed = seed;
        random = new Random(seed ^ setup.toString().hashCode());
        pair = new Pair(
                new Deployment(setup, true, folder.resolve("twemproxy")),
                new Deployment(setup, false, folder.resolve("ringway")));
        clients = new Clients(setup, pair, random);
        audit = new Audit(setup, pair, clients);
    }

    void run() {
        List<Setup.Fault> faults = new ArrayList<>(setup.faults());
        Collections.shuffle(faults, random);
        List<Setup.Fault> begun = new ArrayList<>();
        try {
            addServers(SERVERS);
            pair.each(Deployment::startProxy);
            audit.awaitAllServersInUse();
            for (Setup.Fault fault : faults) {
                clients.refill();
                begun.add(fault);
                inflict(fault, random.nextInt(pair.ours().size()));
            }
        } catch (AssertionError | RuntimeException e) {
            String cause = e.getCause() == null ? "" : ": " + e.getCause().getMessage();
            throw new AssertionError(
                    "%s, -Dfuzz.seed=%d, in the last of %s: %s%s%nRingway's log:%n%s"
                            .formatted(
                                    setup,
                                    seed,
                                    begun,
                                    e.getMessage(),
                                    cause,
                                    pair.ours().log()),
                    e);
        } finally {
            pair.close();
        }
    }

    private void inflict(Setup.Fault fault, int victim) {
        switch (fault) {
            case CLEAN_RESTART -> restart(victim, Trial::stop);
            case KILL -> restart(victim, Trial::kill);
            case PAUSE -> pause(victim);
            case ROLLING_RESTART -> {
                forEachServer(server -> {
                    strike(server, Trial::stop);
                    strike(server, Server::restart);
                    audit.awaitAllServersInUse();
                });
                audit.compareMended(true);
            }
            case STAND_IN_KILLED_TOO -> killStandInToo(victim);
            case PROXY_STARTS_BEFORE_SERVERS -> {
                pair.each(Deployment::killProxy);
                forEachServer(this::takeAway);
                pair.each(Deployment::startProxy);
                pair.each(audit::read);
                forEachServer(this::bringBack);
                mended(true);
            }
            case PROXY_KILLED_IN_AN_OUTAGE -> {
                takeAway(victim);
                outage();
                pair.each(Deployment::killProxy);
                pair.each(Deployment::startProxy);
                outage();
                bringBack(victim);
                mended(true);
            }
            case SERVER_RETURNS_WHILE_PROXY_IS_DEAD -> {
                takeAway(victim);
                outage();
                pair.each(Deployment::killProxy);
                bringBack(victim);
                pair.each(Deployment::startProxy);
                mended(true);
            }
            case SNAPSHOT_FAILS -> failSnapshot(victim);
            case SERVERS_ADDED -> {
                addServers(2);
                audit.compareMended(false);
                // The stand-ins of a new server are its keys' former owners, which still have old values.
                clients.refill();
                pause(pair.ours().size() - 1);
            }
        }
    }

    private void addServers(int count) {
        pair.each(side -> {
            for (int added = 0; added < count; added++) {
                side.addServer();
                audit.plantForeignKeys(side, side.size() - 1);
            }
            side.saveConfig();
        });
    }

    private void restart(int victim, Consumer<Server> end) {
        strike(victim, end);
        outage();
        strike(victim, Server::restart);
        if (!setup.isDurable()) {
            pair.each(side -> audit.plantForeignKeys(side, victim));
        }
        mended(setup.isDurable());
    }

    // The outage's first writes are sent before either proxy can know, so the server runs them when it goes on.
    private void pause(int victim) {
        strike(victim, Server::pause);
        outage();
        strike(victim, Server::resume);
        mended(true);
    }

    private void killStandInToo(int victim) {
        int standIn = (victim + 1) % SERVERS;
        strike(victim, Trial::kill);
        outage();
        strike(standIn, Trial::kill);
        strike(victim, Server::restart);
        // Nothing shows when the proxy has decided what to do with the server, so its answers are watched for a while.
        long started = System.nanoTime();
        Await.until("the answers have been watched", () -> {
            audit.read(pair.ours());
            return System.nanoTime() - started > WATCHED.toNanos();
        });
        strike(standIn, Server::restart);
        mended(true);
    }

    /** After a failed save, Redis answers MISCONF to writes and to PING, and still serves reads. */
    private void failSnapshot(int victim) {
        pair.each(side -> {
            Program.run(side.folderOf(victim), "mkdir", "dump.rdb");
            try (RespClient admin = new RespClient(side.server(victim).port())) {
                admin.call("CONFIG", "SET", "save", "3600 1");
                admin.call("BGSAVE");
                Await.until("the save has failed", () -> admin.text("PING").startsWith("-MISCONF"));
                admin.call("CLIENT", "KILL", "TYPE", "normal"); // So that the proxy has to connect in this state.
            }
        });
        audit.awaitAllServersInUse();
        clients.writeSome(false);
        audit.compareMended(true);
        pair.each(side -> {
            try (RespClient admin = new RespClient(side.server(victim).port())) {
                admin.call("CONFIG", "SET", "save", "");
            }
        });
        mended(true);
    }

    private void outage() {
        clients.writeSome(setup.ejects());
        audit.compareInOutage();
    }

    // Clients read and write at once, while the server is being taken back.
    private void mended(boolean lossless) {
        audit.read(pair.ours());
        clients.writeSome(true);
        audit.compareMended(lossless);
    }

    /** Puts a server out of reach with all its keys, which for memcached only a pause does. */
    private void takeAway(int server) {
        strike(server, setup.isDurable() ? Trial::stop : Server::pause);
    }

    private void bringBack(int server) {
        strike(server, setup.isDurable() ? Server::restart : Server::resume);
    }

    private static void stop(Server server) {
        server.program().signal("TERM");
        server.program().awaitExit();
    }

    private static void kill(Server server) {
        server.program().kill();
    }

    private void strike(int server, Consumer<Server> blow) {
        pair.each(side -> blow.accept(side.server(server)));
    }

    private void forEachServer(IntConsumer action) {
        IntStream.range(0, pair.ours().size()).forEach(action);
    }
}
