package dev.ringway.compat.internal;

import dev.ringway.compat.internal.ForeignHash.Spread;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Cyclic redundancy checks that serve as hashes. */
public final class Crc {
    /** The standard CRC-32. */
    public static final ForeignHash STANDARD = ForeignHash.of("crc32", (key, offset, length) -> {
        CRC32 crc = new CRC32();
        crc.update(key, offset, length);
        return ForeignHash.position((int) crc.getValue());
    });

    /** Bits 16 to 30 of the CRC-32, as memcached's first clients took it. */
    public static final ForeignHash FIFTEEN_BITS = STANDARD.then(
            "15-bits",
            Spread.NARROW,
            position -> ForeignHash.position(ForeignHash.upperHalf(position) >>> 16 & 0x7fff));

    /** CRC-16/XMODEM in a register that twemproxy never cuts to 16 bits. */
    public static final ForeignHash UNCUT_16 = ForeignHash.of("crc16-uncut", Crc::uncut16);

    private static final int[] XMODEM = IntStream.range(0, 256).map(Crc::xmodem).toArray();

    private Crc() {}

    private static int xmodem(int value) {
        int crc = value << 8;
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021);
        }
        return crc & 0xffff;
    }

    private static long uncut16(byte[] key, int offset, int length) {
        int crc = 0;
        for (int i = offset; i < offset + length; i++) {
            crc = (crc << 8) ^ XMODEM[((crc >>> 8) ^ key[i]) & 0xff];
        }
        return ForeignHash.position(crc);
    }
}
