package dev.ringway.membership.gossip;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * One message on a link.
 *
 * @param cluster the id in the sender's map
 * @param epoch of the sender's map, so that every message shows who is behind
 */
@SuppressWarnings("ArrayRecordComponent") // Passed on once, and never compared.
record Packet(Kind kind, String cluster, String sender, long epoch, byte[] body) {
    private static final int FORMAT = 1;

    /** What the body is. The numbers are sent, and never change. */
    enum Kind {
        /** A message of scalecube's. */
        SWIM(1),
        /** Nothing: the epoch is the news. */
        HAVE(2),
        /** Nothing: the sender asks for the map. */
        WANT(3),
        /** A stored map. */
        MAP(4);

        private final int number;

        Kind(int number) {
            this.number = number;
        }
    }

    byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeByte(kind.number);
            out.writeUTF(cluster);
            out.writeUTF(sender);
            out.writeLong(epoch);
            out.write(body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Returns nothing for a damaged message, or one that only a later release knows. */
    static Optional<Packet> parse(byte[] message) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(message))) {
            int format = in.readByte();
            int number = in.readByte();
            for (Kind kind : Kind.values()) {
                if (format == FORMAT && number == kind.number) {
                    return Optional.of(new Packet(kind, in.readUTF(), in.readUTF(), in.readLong(), in.readAllBytes()));
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
