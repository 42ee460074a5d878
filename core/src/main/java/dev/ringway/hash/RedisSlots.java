package dev.ringway.hash;

/** Redis Cluster's 16,384 slots: CRC-16/XMODEM of the key or its tag. A position's top 14 bits are its slot. */
public final class RedisSlots {
    public static final int COUNT = 16_384;

    /** Gives each key the first position of its slot. */
    public static final KeyHash HASH = new Crc16().withHashTags();

    private static final int SHIFT = Long.SIZE - Integer.numberOfTrailingZeros(COUNT);

    private RedisSlots() {}

    public static int slotAt(long position) {
        return (int) (position >>> SHIFT);
    }

    public static long positionOf(int slot) {
        return (long) slot << SHIFT;
    }

    private static final class Crc16 extends KeyHash {
        private static final int POLYNOMIAL = 0x1021;

        // Entry 256 k + b is the CRC of byte b and then k zero bytes, so eight bytes go in one step.
        private static final char[] TABLES = tables();

        Crc16() {
            super("redis-slot");
        }

        private static char[] tables() {
            char[] tables = new char[8 * 256];
            for (int entry = 0; entry < tables.length; entry++) {
                int crc = entry < 256 ? entry << 8 : tables[entry - 256];
                for (int bit = 0; bit < 8; bit++) {
                    crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : POLYNOMIAL);
                }
                tables[entry] = (char) crc;
            }
            return tables;
        }

        @Override
        public long hash(byte[] key, int offset, int length) {
            int crc = 0;
            int at = offset;
            for (int end = offset + length - 7; at < end; at += 8) {
                crc = term(7, key[at] ^ (crc >>> 8))
                        ^ term(6, key[at + 1] ^ crc)
                        ^ term(5, key[at + 2])
                        ^ term(4, key[at + 3])
                        ^ term(3, key[at + 4])
                        ^ term(2, key[at + 5])
                        ^ term(1, key[at + 6])
                        ^ term(0, key[at + 7]);
            }
            for (; at < offset + length; at++) {
                crc = ((crc << 8) & 0xffff) ^ term(0, key[at] ^ (crc >>> 8));
            }
            return positionOf(crc % COUNT);
        }

        private static int term(int zerosAfter, int value) {
            return TABLES[zerosAfter * 256 + (value & 0xff)];
        }
    }
}
