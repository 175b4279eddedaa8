from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial")]

    operations = [
        # Deleting stays possible, since a project can be deleted with all that it holds.
        migrations.RunSQL(
            "CREATE POLICY projects_event_append_only ON projects_event "
            "AS RESTRICTIVE FOR UPDATE USING (true) WITH CHECK (false)",
            "DROP POLICY projects_event_append_only ON projects_event",
        )
    ]
