import { type QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { ConnectionProvider } from "../api/connection.tsx";
import { ThemeProvider } from "../features/theme/theme.tsx";
import { ToastProvider } from "../ui/toast.tsx";
import { StoppedPage } from "./pages/stopped.tsx";
import type { AppRouter } from "./router.tsx";

export function App({ queryClient, router }: { queryClient: QueryClient; router: AppRouter }) {
  return (
    <QueryClientProvider client={queryClient}>
      <ThemeProvider>
        <ToastProvider>
          <ConnectionProvider whenStopped={(error) => <StoppedPage error={error} />}>
            <RouterProvider router={router} />
          </ConnectionProvider>
        </ToastProvider>
      </ThemeProvider>
    </QueryClientProvider>
  );
}
