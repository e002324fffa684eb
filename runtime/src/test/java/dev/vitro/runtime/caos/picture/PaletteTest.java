package dev.vitro.runtime.caos.picture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.plot.Interval;
import java.awt.image.BufferedImage;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class PaletteTest {
    private static final Cells NUMBERS = new Cells() {
        @Override
        public Type type() {
            return Type.Basic.INT;
        }

        @Override
        public void read(Box run, double[] into) {}
    };

    @Test
    void theWindowShowsAgentsAsAnExportDoes() {
        Palette palette =
                new Palette(NUMBERS, new Interval(0, 9), List.of(new Swatch("a", 0x102030), new Swatch("b", 0xff)));
        Raster raster = new Raster(
                new Region(Box.whole(List.of(3, 1)), 0), FloatBuffer.wrap(new float[] {4, 4, 4}), new byte[] {0, 1, 2});
        int[] shown = new int[3];

        palette.paint(raster, false, IntBuffer.wrap(shown));

        BufferedImage exported = new Picture(palette, raster, false).draw(3);
        assertThat(shown).doesNotHaveDuplicates();
        for (int x = 0; x < shown.length; x++) {
            assertThat(shown[x] & 0xFFFFFF).isEqualTo(exported.getRGB(x, 0) & 0xFFFFFF);
        }
    }
}
