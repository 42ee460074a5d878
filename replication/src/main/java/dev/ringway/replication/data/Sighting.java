package dev.ringway.replication.data;

/**
 * What a replica showed for a key, without the value.
 *
 * @param live whether it was a value, and not a tombstone or no record
 */
public record Sighting(Version version, boolean live) {
    public static final Sighting NOTHING = new Sighting(Version.ZERO, false);

    public static Sighting read(ByteReader in) {
        return new Sighting(Version.read(in), in.flag());
    }

    public void write(ByteWriter out) {
        version.write(out);
        out.flag(live);
    }
}
