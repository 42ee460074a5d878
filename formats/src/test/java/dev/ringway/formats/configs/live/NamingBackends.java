package dev.ringway.formats.configs.live;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Servers that answer every Redis GET with their own address, in angle brackets. */
final class NamingBackends implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();

    String onPort(String ip, int port) throws IOException {
        return serve(
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getByName(ip), port)),
                ip + ":" + port);
    }

    String onSocket(Path path) throws IOException {
        return serve(
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path)),
                path.toString());
    }

    private String serve(ServerSocketChannel listener, String address) {
        threads.execute(() -> {
            try (listener) {
                while (true) {
                    SocketChannel client = listener.accept();
                    threads.execute(() -> answer(client, address));
                }
            } catch (IOException e) {
                // Closed.
            }
        });
        return address;
    }

    private static void answer(SocketChannel client, String address) {
        String reply = "$" + (address.length() + 2) + "\r\n<" + address + ">\r\n";
        try (BufferedReader lines = new BufferedReader(Channels.newReader(client, ISO_8859_1))) {
            for (int count = 1; lines.readLine() != null; count++) {
                if (count % 5 == 0) {
                    client.write(ISO_8859_1.encode(reply));
                }
            }
        } catch (IOException e) {
            // Closed. A reply that is missing fails the test.
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
