import java.awt.*;
import java.awt.font.TextLayout;
import java.awt.image.BufferedImage;
import java.io.File;
import java.util.Arrays;
import org.apache.pdfbox.pdmodel.*;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;

public class Pages {
    public static void main(String[] args) throws Exception {
        System.setProperty("java.awt.headless", "true");
        File font = new File("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf");
        try (PDDocument document = new PDDocument()) {
            document.addPage(new PDPage());
            try (var content = new PDPageContentStream(document, document.getPage(0))) {
                content.beginText();
                content.setFont(PDType0Font.load(document, font), 30);
                content.newLineAtOffset(50, 700);
                content.showText("Größe: 95 + 27");
                content.endText();
            }
            document.save("page.pdf");
        }
        try (PDDocument document = PDDocument.load(new File("page.pdf"))) {
            System.out.print(new PDFTextStripper().getText(document));
            BufferedImage image = new PDFRenderer(document).renderImage(0);
            Graphics2D pen = image.createGraphics();
            pen.setColor(Color.RED);
            Font face = Font.createFont(Font.TRUETYPE_FONT, font).deriveFont(20f);
            new TextLayout("shaped \u0633\u0644\u0627\u0645", face, pen.getFontRenderContext()).draw(pen, 50, 200);
            System.out.println(Arrays.hashCode(image.getRGB(0, 0, 400, 300, null, 0, 400)));
        }
    }
}
