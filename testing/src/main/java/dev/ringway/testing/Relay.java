package dev.ringway.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** Passes connections on to a loopback port, and breaks them on request. */
public final class Relay implements AutoCloseable {
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Trap> trap = new AtomicReference<>(Trap.NONE);
    private volatile boolean cut;
    private volatile String banned = "";

    private record Trap(String text, Runnable sprung) {
        static final Trap NONE = new Trap("", () -> {});
    }

    public Relay(int target) {
        try {
            listener = new ServerSocket(Ports.free(), 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(() -> {
            while (!listener.isClosed()) {
                accept(target);
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Ends all connections, and every new one until {@link #mend}. */
    public void cut() {
        cut = true;
        sockets.forEach(this::end);
    }

    /** Ends all connections, and until {@link #mend} every new one whose client sends {@code text}. */
    public void cutThoseThatSend(String text) {
        banned = text;
        sockets.forEach(this::end);
    }

    public void mend() {
        banned = "";
        cut = false;
    }

    /** Delivers the next request that holds {@code text}, runs {@code then}, and lets no more replies through on its connection. */
    public void loseReplyTo(String text, Runnable then) {
        trap.set(new Trap(text, then));
    }

    private void accept(int target) {
        try {
            Socket client = listener.accept();
            sockets.add(client);
            try {
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                sockets.add(server);
                AtomicBoolean deaf = new AtomicBoolean();
                background(() -> pump(client, server, true, deaf));
                background(() -> pump(server, client, false, deaf));
            } catch (IOException e) {
                end(client);
            }
        } catch (IOException e) {
            // Closed.
        }
    }

    private void pump(Socket from, Socket to, boolean requests, AtomicBoolean deaf) {
        byte[] buffer = new byte[1 << 16];
        try {
            to.setTcpNoDelay(true);
            for (int count; !cut && (count = from.getInputStream().read(buffer)) > 0; ) {
                String sent = requests ? new String(buffer, 0, count, ISO_8859_1) : "";
                if (holds(sent, banned)) {
                    break;
                }
                Trap set = Objects.requireNonNull(trap.get());
                boolean springs = holds(sent, set.text) && trap.compareAndSet(set, Trap.NONE);
                if (springs) {
                    deaf.set(true);
                }
                if (requests || !deaf.get()) {
                    to.getOutputStream().write(buffer, 0, count);
                }
                if (springs) {
                    background(set.sprung);
                }
            }
        } catch (IOException e) {
            // One side has gone.
        }
        end(from);
        end(to);
    }

    private static boolean holds(String sent, String text) {
        return !text.isEmpty() && sent.contains(text);
    }

    private void end(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void background(Runnable job) {
        Thread thread = new Thread(job, "relay");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
