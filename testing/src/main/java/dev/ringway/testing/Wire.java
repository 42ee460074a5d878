package dev.ringway.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;

/** A blocking connection that sends and reads text, one byte a character. */
public class Wire implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 90_000;

    private final Socket socket;
    private final InputStream in;

    /** Connects to a loopback port. */
    public Wire(int port) {
        this(unchecked(() -> new Socket(InetAddress.getLoopbackAddress(), port)));
    }

    public Wire(Socket socket) {
        this.socket = socket;
        in = unchecked(() -> {
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.setTcpNoDelay(true);
            return new BufferedInputStream(socket.getInputStream(), 1 << 16);
        });
    }

    public final void write(String text) {
        unchecked(() -> {
            socket.getOutputStream().write(text.getBytes(ISO_8859_1));
            return text;
        });
    }

    /** Returns the next line without its ending. */
    public final String readLine() {
        return unchecked(() -> {
            StringBuilder line = new StringBuilder();
            for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
                if (next < 0) {
                    throw new EOFException("closed after '" + line + "'");
                }
            }
            return line.substring(0, line.length() - 1);
        });
    }

    public final String read(int length) {
        return unchecked(() -> {
            byte[] bytes = in.readNBytes(length);
            if (bytes.length < length) {
                throw new EOFException("closed after " + bytes.length + " of " + length + " bytes");
            }
            return new String(bytes, ISO_8859_1);
        });
    }

    /** Returns all that comes until the other side closes or resets the connection. */
    public final String readToEnd() {
        StringBuilder text = new StringBuilder();
        return unchecked(() -> {
            byte[] piece = new byte[1 << 16];
            try {
                for (int length; (length = in.read(piece)) >= 0; ) {
                    text.append(new String(piece, 0, length, ISO_8859_1));
                }
            } catch (SocketException reset) {
                // It ends the text like a close.
            }
            return text.toString();
        });
    }

    public final void endOutput() {
        unchecked(() -> {
            socket.shutdownOutput();
            return socket;
        });
    }

    @Override
    public final void close() {
        unchecked(() -> {
            socket.close();
            return socket;
        });
    }

    private interface Io<T> {
        T run() throws IOException;
    }

    private static <T> T unchecked(Io<T> io) {
        try {
            return io.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
