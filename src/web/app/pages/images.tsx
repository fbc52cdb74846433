import { GalleryPanel } from "../../features/images/gallery.tsx";
import { ThreatAnalysisPanel } from "../../features/images/threat-analysis.tsx";
import { OwnerOnly } from "../../ui/owner-only.tsx";
import { Page } from "../../ui/page.tsx";

export function ImagesPage() {
  return (
    <Page title="Images" summary="See what your pictures give away or hide, and get copies that are safe to share.">
      <OwnerOnly>
        <GalleryPanel />
        <ThreatAnalysisPanel />
      </OwnerOnly>
    </Page>
  );
}
