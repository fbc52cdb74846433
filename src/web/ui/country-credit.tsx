/** The country database's licence asks for this link on every screen that shows a country. */
export function CountryCredit() {
  return (
    <a
      href="https://db-ip.com"
      target="_blank"
      rel="noreferrer"
      className="flex min-h-6 w-fit items-center text-muted text-xs underline"
    >
      IP Geolocation by DB-IP
    </a>
  );
}
