package dev.ringway.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real Redis, Valkey or memcached on a free loopback port. It keeps nothing on disk unless its flags say so. */
public final class Server implements AutoCloseable {
    private final int port;
    private final List<String> command;
    private Program program;

    private Server(int port, List<String> start, String... flags) {
        this.port = port;
        command = new ArrayList<>(start);
        command.addAll(List.of(flags));
        program = Program.start(new ProcessBuilder(command)).awaitPort(port);
    }

    /** Needs the Debian package redis-server. */
    public static Server redis(String... flags) {
        return likeRedis("redis-server", flags);
    }

    /** Installs Valkey 9 on first use. */
    public static Server valkey(String... flags) {
        return likeRedis(valkeyProgram().toString(), flags);
    }

    public static Path valkeyProgram() {
        return Installs.conda("valkey-server=9").resolve("valkey-server");
    }

    private static Server likeRedis(String program, String... flags) {
        int port = Ports.free();
        return new Server(port, List.of(program, "--bind", "127.0.0.1", "--port", "" + port, "--save", ""), flags);
    }

    /** Needs the Debian package memcached. */
    public static Server memcached(String... flags) {
        int port = Ports.free();
        String user = System.getProperty("user.name");
        return new Server(port, List.of("memcached", "-l", "127.0.0.1", "-p", "" + port, "-u", user, "-t", "1"), flags);
    }

    public int port() {
        return port;
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public Program program() {
        return program;
    }

    /** Freezes it with its data and its connections. */
    public void pause() {
        program.signal("STOP");
    }

    public void resume() {
        program.signal("CONT");
    }

    /** Kills it if it runs, and starts it again on the same port. */
    public void restart() {
        program.close();
        program = Program.start(new ProcessBuilder(command)).awaitPort(port);
    }

    @Override
    public void close() {
        program.close();
    }
}
