package dev.ringway.hash;

/** Redis Cluster's 16,384 slots: CRC-16/XMODEM of the key or its tag. A position's top 14 bits are its slot. */
public final class RedisSlots {
    public static final int COUNT = 16_384;

    /** Gives each key the first position of its slot. */
    public static final KeyHash HASH = new Tagged();

    private static final int SHORT_KEY = 16;
    private static final int SHIFT = Long.SIZE - Integer.numberOfTrailingZeros(COUNT);

    private RedisSlots() {}

    public static int slotAt(long position) {
        return (int) (position >>> SHIFT);
    }

    public static long positionOf(int slot) {
        return (long) slot << SHIFT;
    }

    private static final class Tagged extends KeyHash {
        private static final KeyHash WHOLE = new Crc16();
        private static final KeyHash GENERAL = WHOLE.withHashTags();

        Tagged() {
            super(GENERAL.name());
        }

        @Override
        public long hash(byte[] key, int offset, int length) {
            return GENERAL.hash(key, offset, length);
        }

        // A short key is read once, straight from the string: a search for a tag and a copy would each cost as much.
        @Override
        public long hash(String key) {
            int length = key.length();
            if (length >= 8 && length <= SHORT_KEY) {
                int crc = 0;
                int beforeBrace = 0;
                // The first eight and the last eight, with zeros for those of the first that are among the last.
                for (int i = 0; i < 8; i++) {
                    int early = key.charAt(i) & ((i + 8 - length) >> 31);
                    int late = key.charAt(length - 8 + i);
                    beforeBrace |= ('z' - early) | ('z' - late);
                    crc ^= Crc16.term(length - 1 - i, early) ^ Crc16.term(7 - i, late);
                }
                if (beforeBrace >= 0) {
                    return positionOf(crc & (COUNT - 1));
                }
            }
            return GENERAL.hash(key);
        }

        @Override
        public KeyHash withoutHashTags() {
            return WHOLE;
        }
    }

    private static final class Crc16 extends KeyHash {
        private static final int POLYNOMIAL = 0x1021;

        // Entry 256 k + b is the CRC of byte b and then k zero bytes, so many bytes go in one step.
        private static final char[] TABLES = tables();

        Crc16() {
            super("redis-slot");
        }

        private static char[] tables() {
            char[] tables = new char[SHORT_KEY * 256];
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
            // Leading zeros leave the CRC at 0, so the odd bytes go first, and none waits for the one before it.
            int crc = 0;
            int at = offset;
            for (int zerosAfter = length % 8 - 1; zerosAfter >= 0; zerosAfter--) {
                crc ^= term(zerosAfter, key[at++]);
            }
            for (; at < offset + length; at += 8) {
                crc = term(7, key[at] ^ (crc >>> 8))
                        ^ term(6, key[at + 1] ^ crc)
                        ^ term(5, key[at + 2])
                        ^ term(4, key[at + 3])
                        ^ term(3, key[at + 4])
                        ^ term(2, key[at + 5])
                        ^ term(1, key[at + 6])
                        ^ term(0, key[at + 7]);
            }
            return positionOf(crc & (COUNT - 1));
        }

        static int term(int zerosAfter, int value) {
            return TABLES[zerosAfter * 256 + (value & 0xff)];
        }
    }
}
