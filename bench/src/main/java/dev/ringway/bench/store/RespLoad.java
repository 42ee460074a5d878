package dev.ringway.bench.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.Predicate;

/** Offers load in the Redis protocol from one thread. Each connection sends a batch, and then reads all its replies. */
final class RespLoad {
    private static final byte[] WAIT_FOR_DISKS = ascii("*4\r\n$7\r\nWAITAOF\r\n$1\r\n1\r\n$1\r\n1\r\n$1\r\n0\r\n");
    private static final int LINES_OF_WAITAOF = 3;
    private static final byte[] NX = ascii("NX");
    private static final int ROOM_A_REQUEST = 256;

    private final Tally tally;
    private final boolean waitsForDisks;
    private int busy;

    /** A server, and the keys that a connection to it may use. */
    record Target(int port, Predicate<byte[]> takes) {}

    private RespLoad(Tally tally, boolean waitsForDisks) {
        this.tally = tally;
        this.waitsForDisks = waitsForDisks && tally.load.kind() != Load.Kind.READ;
    }

    /** Deals the connections to the targets in turn. {@code waitsForDisks} ends each batch of writes with WAITAOF. */
    static void run(Tally tally, List<Target> targets, boolean waitsForDisks) {
        try (Selector selector = Selector.open()) {
            new RespLoad(tally, waitsForDisks).run(selector, targets);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void run(Selector selector, List<Target> targets) throws IOException {
        for (; busy < tally.load.connections(); busy++) {
            new Line(selector, targets.get(busy % targets.size())).sendBatch();
        }
        while (busy > 0) {
            selector.select();
            for (SelectionKey ready : selector.selectedKeys()) {
                ((Line) ready.attachment()).serve();
            }
            selector.selectedKeys().clear();
        }
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }

    private final class Line {
        private final Target target;
        private final SocketChannel channel;
        private final SelectionKey selection;
        private final ByteBuffer out;
        private final ByteBuffer in;
        private long sentAt;
        private int repliesDue;
        private boolean mustWait;

        Line(Selector selector, Target target) throws IOException {
            this.target = target;
            channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), target.port));
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            selection = channel.register(selector, SelectionKey.OP_READ, this);
            int room = tally.load.depth() * (tally.load.valueBytes() + ROOM_A_REQUEST);
            out = ByteBuffer.allocateDirect(room);
            in = ByteBuffer.allocateDirect(room);
        }

        void sendBatch() throws IOException {
            Load load = tally.load;
            out.clear();
            for (int request = 0; request < load.depth(); request++) {
                byte[] key = tally.nextKey();
                while (!target.takes.test(key)) {
                    key = tally.nextKey();
                }
                switch (load.kind()) {
                    case WRITE -> add("SET", key, load.randomValue());
                    case READ -> add("GET", key);
                    case INCREMENT -> add("INCR", key);
                    case CREATE -> add("SET", key, load.randomValue(), NX);
                }
            }
            repliesDue = load.depth();
            mustWait = waitsForDisks;
            // A replica answers a WAITAOF that comes with the writes before it has synced them, and answers again only
            // when the next one comes. So a lone client is faster if it first reads the replies.
            if (mustWait && load.connections() > 1) {
                addWait();
            }
            out.flip();
            sentAt = System.nanoTime();
            write();
        }

        private void addWait() {
            out.put(WAIT_FOR_DISKS);
            repliesDue += LINES_OF_WAITAOF;
            mustWait = false;
        }

        private void add(String command, byte[]... arguments) {
            out.put(ascii("*" + (1 + arguments.length) + "\r\n$" + command.length() + "\r\n" + command + "\r\n"));
            for (byte[] argument : arguments) {
                out.put(ascii("$" + argument.length + "\r\n")).put(argument);
                out.put((byte) '\r').put((byte) '\n');
            }
        }

        private void write() throws IOException {
            channel.write(out);
            selection.interestOps(SelectionKey.OP_READ | (out.hasRemaining() ? SelectionKey.OP_WRITE : 0));
        }

        void serve() throws IOException {
            if (out.hasRemaining()) {
                write();
            }
            if (channel.read(in) < 0) {
                throw new IOException("port " + target.port + " closed the connection");
            }
            in.flip();
            while (takeReply()) {
                repliesDue--;
            }
            in.compact();
            if (repliesDue == 0 && mustWait) {
                out.clear();
                addWait();
                out.flip();
                write();
            }
            if (repliesDue > 0) {
                return;
            }
            tally.answered(tally.load.depth(), sentAt);
            if (tally.isOver()) {
                channel.close();
                busy--;
            } else {
                sendBatch();
            }
        }

        /** Takes one line, and a bulk string's content with it. */
        private boolean takeReply() throws IOException {
            int start = in.position();
            int end = start;
            while (end < in.limit() && in.get(end) != '\n') {
                end++;
            }
            if (end == in.limit()) {
                return false;
            }
            if (in.get(start) == '-' || in.get(start + 1) == '-') {
                throw new IOException("unexpected reply: " + US_ASCII.decode(in.slice(start, end - start)));
            }
            int next = end + 1 + (in.get(start) == '$' ? tally.load.valueBytes() + 2 : 0);
            if (next <= in.limit()) {
                in.position(next);
            }
            return next <= in.limit();
        }
    }
}
