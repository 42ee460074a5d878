package dev.ringway.bench.proxy;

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
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;

/**
 * Does for memcached what redis-benchmark does for Redis. Every key exists and has the same length, so a batch is done
 * when the right number of bytes has come, and an error or a miss stops the run.
 */
final class MemcachedLoad {
    private static final String KEY = "key:######";
    private static final int PATIENCE_MILLIS = 20_000;

    private final Work work;
    private final Selector selector;
    private final ByteBuffer input = ByteBuffer.allocateDirect(256 << 10);
    private final SplittableRandom random = new SplittableRandom();
    private final Histogram latencies = new Histogram(3);
    private byte[] batch = {};
    private int[] holes = {};
    private long replyBytes;
    private long sent;
    private long nanos;
    private boolean inOrder;

    private static final class Client {
        ByteBuffer output = ByteBuffer.allocate(0);
        long due;
        long since;
    }

    private MemcachedLoad(Work work, Selector selector) {
        this.work = work;
        this.selector = selector;
    }

    /** Stores every key. */
    static void fill(Work work, int port) {
        run(new Work("", 4, work.isLarge() ? 1 : 50, work.valueBytes(), 1, work.keys()), port, true);
    }

    static Work.Result run(Work work, int port) {
        return run(work, port, false);
    }

    private static Work.Result run(Work work, int port, boolean fills) {
        try (Selector selector = Selector.open()) {
            for (int i = 0; i < work.connections(); i++) {
                SocketChannel channel =
                        SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
                        .configureBlocking(false)
                        .register(selector, SelectionKey.OP_READ, new Client());
            }
            Work.Result result = new MemcachedLoad(work, selector).measure(fills);
            for (SelectionKey key : List.copyOf(selector.keys())) {
                key.channel().close();
            }
            return result;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Work.Result measure(boolean fills) throws IOException {
        inOrder = fills;
        String item = " " + work.valueBytes() + "\r\n" + "v".repeat(work.valueBytes()) + "\r\n";
        if (work.keysPerRead() == 1) {
            repeat("set " + KEY + " 0 0" + item, "STORED\r\n");
        }
        if (!fills) {
            repeat(
                    "get" + (" " + KEY).repeat(work.keysPerRead()) + "\r\n",
                    ("VALUE " + KEY + " 0" + item).repeat(work.keysPerRead()) + "END\r\n");
        }
        return new Work.Result(sent, nanos / 1e9, latencies.getValueAtPercentile(99) / 1e6);
    }

    private void repeat(String request, String reply) throws IOException {
        String text = request.repeat(work.pipeline());
        batch = text.getBytes(US_ASCII);
        holes = Pattern.compile("#+")
                .matcher(text)
                .results()
                .mapToInt(hole -> hole.end())
                .toArray();
        replyBytes = (long) reply.length() * work.pipeline();
        long last = sent + work.requests();
        long started = System.nanoTime();
        for (SelectionKey key : selector.keys()) {
            ((Client) key.attachment()).output = ByteBuffer.allocate(batch.length);
            send(key);
        }
        for (int busy = work.connections(); busy > 0; selector.selectedKeys().clear()) {
            if (selector.select(PATIENCE_MILLIS) == 0) {
                throw new IOException("a reply was not the one expected");
            }
            for (SelectionKey key : selector.selectedKeys()) {
                if (isAnswered(key)) {
                    if (sent < last) {
                        send(key);
                    } else {
                        busy--;
                    }
                }
            }
        }
        nanos += System.nanoTime() - started;
    }

    private void send(SelectionKey key) throws IOException {
        for (int end : holes) {
            int number = inOrder ? (int) (sent++ % work.keys()) : random.nextInt(work.keys());
            for (int at = end - 1; at >= end - 6; at--, number /= 10) {
                batch[at] = (byte) ('0' + number % 10);
            }
        }
        sent += inOrder ? 0 : work.pipeline();
        Client client = (Client) key.attachment();
        client.output.clear().put(batch).flip();
        client.due = replyBytes;
        client.since = System.nanoTime();
        write(key, client);
    }

    private static void write(SelectionKey key, Client client) throws IOException {
        ((SocketChannel) key.channel()).write(client.output);
        key.interestOps(SelectionKey.OP_READ | (client.output.hasRemaining() ? SelectionKey.OP_WRITE : 0));
    }

    private boolean isAnswered(SelectionKey key) throws IOException {
        Client client = (Client) key.attachment();
        if (client.output.hasRemaining()) {
            write(key, client);
        }
        int read = ((SocketChannel) key.channel()).read(input.clear());
        client.due -= read;
        if (read < 0 || client.due < 0) {
            throw new IOException("a reply was not the one expected");
        }
        if (read > 0 && client.due == 0) {
            latencies.recordValue(System.nanoTime() - client.since);
            return true;
        }
        return false;
    }
}
