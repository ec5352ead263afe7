// options: -Djava.awt.headless=true
// stress: 4999

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.awt.image.ConvolveOp;
import java.awt.image.Kernel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;

/** Draws without a display, and encodes the picture through the JDK's native libraries. */
public class Imaging {
    static int hash(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, 32, 32, null, 0, 32));
    }

    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(32, 32, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setColor(Color.ORANGE);
        graphics.fillRect(2, 2, 20, 10);
        graphics.drawLine(0, 31, 31, 5);
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setColor(new Color(0, 0, 255, 128));
        graphics.fillOval(8, 8, 20, 20);
        Show.line("drawn", hash(image), hash(new ConvolveOp(new Kernel(2, 1, new float[] {0.5f, 0.5f}))
                .filter(image, null)));
        for (String format : List.of("png", "jpeg", "gif")) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            ImageIO.write(image, format, bytes);
            Show.line(format, bytes.size(), hash(ImageIO.read(new ByteArrayInputStream(bytes.toByteArray()))));
        }
    }
}
