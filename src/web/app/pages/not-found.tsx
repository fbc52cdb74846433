import { Link } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import { buttonClasses } from "../../ui/button.tsx";
import { MessagePage } from "./message-page.tsx";

export function HomeLink() {
  return (
    <Link to="/" className={`mt-2 ${buttonClasses()}`}>
      Back to Home
    </Link>
  );
}

export function NotFoundPage() {
  return (
    <MessagePage title="Page Not Found" icon={Compass}>
      <p>There is nothing at this address.</p>
      <p>Did you forget to add the page to the router?</p>
      <HomeLink />
    </MessagePage>
  );
}
